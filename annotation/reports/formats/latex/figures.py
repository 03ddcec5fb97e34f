"""A chart in LaTeX's own `picture`, which needs no drawing package."""

from collections.abc import Iterator
from itertools import pairwise

from annotation.reports.charts import Chart, Point, Series
from annotation.reports.formats.latex.text import escaped

_WIDTH, _HEIGHT = 300, 150  # Of the axes, in points.
_MARGIN = 36
_MOST_POINTS = 75  # Every line is set as a row of dots, each of which takes TeX's memory.


def figure(chart: Chart) -> str:
    legend = r"\quad ".join(
        rf"\textcolor[HTML]{{{each.colour}}}{{\rule[.4ex]{{1.2em}}{{1.5pt}}}}~{escaped(each.name)}"
        for each in chart.series
    )
    return "\n".join(
        [
            r"\begin{figure}[!htbp]",
            r"\centering\scriptsize\setlength{\unitlength}{1pt}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{picture}}({_WIDTH + 2 * _MARGIN},{_HEIGHT + _MARGIN})(-{_MARGIN},-28)",
            *_axes(chart),
            r"\linethickness{.8pt}",
            *map(_series, chart.series),
            r"\end{picture}}\par",
            legend,
            rf"\caption{{{escaped(f'{chart.title}. {chart.note}'.strip())}}}",
            r"\end{figure}",
        ]
    )


def _axes(chart: Chart) -> Iterator[str]:
    for y, label in chart.y_ticks:
        yield rf"\put{_at((0, y))}{{\color{{black!20}}\line(1,0){{{_WIDTH}}}}}"
        yield rf"\put{_at((-0.015, y))}{{\makebox(0,0)[r]{{{escaped(label)}}}}}"
    for x, label in chart.x_ticks:
        yield rf"\put{_at((x, -0.05))}{{\makebox(0,0){{{escaped(label)}}}}}"
    yield rf"\put{_at((0.5, -0.13))}{{\makebox(0,0){{{chart.x_title}}}}}"
    yield rf"\put{_at((-0.1, 0.5))}{{\makebox(0,0){{\rotatebox{{90}}{{{chart.y_title}}}}}}}"


def _series(series: Series) -> str:
    points = series.points[: -1 : 1 + len(series.points) // _MOST_POINTS] + series.points[-1:]
    strokes = [*pairwise(points), *(((x, low), (x, high)) for x, low, high in series.whiskers)]
    lines = [
        rf"\qbezier{_at(a)}{_at(((a[0] + b[0]) / 2, (a[1] + b[1]) / 2))}{_at(b)}"
        for a, b in strokes
    ]
    if series.whiskers:
        lines += [rf"\put{_at(point)}{{\circle*{{3}}}}" for point in points]
    return "\n".join([rf"\color[HTML]{{{series.colour}}}", *lines])


def _at(point: Point) -> str:
    return f"({point[0] * _WIDTH:.1f},{point[1] * _HEIGHT:.1f})"
