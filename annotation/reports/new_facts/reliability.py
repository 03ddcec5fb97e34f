"""Scores beside the precision that was judged, in equal bands of a run's new facts."""

from itertools import pairwise

import numpy as np

from annotation.judging.estimates import estimate_of
from annotation.reports.charts import COLOURS, Axis, Chart, Series
from annotation.reports.measures import Row
from annotation.reports.new_facts.sample import Sample
from annotation.reports.tables.cells import Share, Table, cells
from annotation.stats.isotonic import Floats
from annotation.stats.proportions import Tally
from modeling.numbers import fraction

_BANDS = 5
_TITLE = "Score and judged precision"


def reliability_rows(sample: Sample, probabilities: Floats | None) -> list[Row]:
    count, scores = len(sample.judged), sample.scores
    edges = np.linspace(0, count, min(_BANDS, count) + 1).round().astype(int).tolist()
    rows = []
    for start, stop in pairwise(edges):
        judged = sample.judged[start:stop]
        tally, found = Tally.of(each.right for each in judged), estimate_of(sample.study, judged)
        rows.append(
            {
                "first_rank": start + 1,
                "last_rank": stop,
                "first_score": scores[start],
                "last_score": scores[stop - 1],
                "probability": (
                    None if probabilities is None else float(probabilities[start:stop].mean())
                ),
                "right": tally.right,
                "wrong": tally.wrong,
                "estimate": found and found.value,
                "low": found and found.low,
                "high": found and found.high,
            }
        )
    return rows


def reliability_table(rows: list[Row], simulated: bool) -> Table:
    return Table(
        _TITLE,
        ["Ranks", "Scores", "Calibrated probability", "Judged precision"],
        [
            [
                *cells(_ranks(row), "{first_score:.4g} to {last_score:.4g}".format(**row)),
                *cells(fraction(row["probability"])),
                _judged(row).cell(),
            ]
            for row in rows
        ],
        ["Ranks are among the new facts. Facts judged wrong count here, though no file has them."],
        simulated,
    )


def reliability_chart(rows: list[Row], simulated: bool) -> Chart | None:
    places = [(place + 0.5) / len(rows) for place in range(len(rows))]
    drawn = [
        (x, row)
        for x, row in zip(places, rows, strict=True)
        if row["estimate"] is not None and row["probability"] is not None
    ]
    if not drawn:
        return None
    axis = Axis.down_to(min(row["low"], row["probability"]) for _, row in drawn)
    judged, calibrated = (
        [(x, axis.place(row[key])) for x, row in drawn] for key in ("estimate", "probability")
    )
    whiskers = [(x, axis.place(row["low"]), axis.place(row["high"])) for x, row in drawn]
    return Chart(
        f"Precision along the ranking{' (simulated answers)' * simulated}",
        "Ranks",
        "Precision",
        list(zip(places, map(_ranks, rows), strict=True)),
        axis.ticks,
        [
            Series("Judged precision", COLOURS[0], judged, whiskers),
            Series("Calibrated probability", COLOURS[1], calibrated),
        ],
        "Whiskers are 95% intervals.",
    )


def _ranks(row: Row) -> str:
    return "{first_rank:,}–{last_rank:,}".format(**row)


def _judged(row: Row) -> Share:
    size, settled = row["last_rank"] - row["first_rank"] + 1, row["right"] + row["wrong"]
    tally = Tally(row["right"], row["wrong"], size - settled)
    return Share(
        tally.share, size, settled, tally.bounds, None, row["estimate"], row["low"], row["high"]
    )
