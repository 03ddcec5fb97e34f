"""Plotly figures as plain data. The browser draws them."""

from collections.abc import Iterable
from html import escape
from typing import Any

from modeling.experiments.models import Job, Run

Figure = dict[str, Any]


def precision_recall_figure(curves: Iterable[tuple[str, dict[str, Any]]], title: str) -> Figure:
    """One line for each name and its held-out scores."""
    traces = [
        {
            "name": escape(name, quote=False),  # Plotly reads markup in names.
            "x": scores["curve"]["recall"],
            "y": scores["curve"]["precision"],
            "mode": "lines",
        }
        for name, scores in curves
    ]
    figure = _figure(traces, title, "Recall", "Precision")
    figure["layout"]["showlegend"] = True
    figure["layout"]["xaxis"]["range"] = [0, 1]
    figure["layout"]["yaxis"]["range"] = [0, 1.02]
    return figure


def run_figure(run: Run) -> Figure:
    return precision_recall_figure(run.held_out_by_title.items(), "Held-out precision and recall")


def training_figures(job: Job) -> list[Figure]:
    figures = []
    for key, title in ("loss", "Training loss"), ("dev_auc", "Development AUC"):
        points = [(epoch["epoch"], epoch[key]) for epoch in job.epochs if epoch[key] is not None]
        if points:
            x, y = zip(*points, strict=True)
            figure = _figure([{"x": x, "y": y, "mode": "lines+markers"}], title, "Epoch", "")
            figure["layout"]["xaxis"]["dtick"] = 1 + len(points) // 15
            figures.append(figure)
    return figures


def _figure(traces: list[dict[str, Any]], title: str, x_title: str, y_title: str) -> Figure:
    return {
        "data": traces,
        "layout": {
            "title": {"text": title},
            "xaxis": {"title": {"text": x_title}},
            "yaxis": {"title": {"text": y_title}},
        },
    }
