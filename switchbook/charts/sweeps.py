"""Charts of a cost against a size or a count."""

from collections.abc import Sequence
from dataclasses import replace

from autograder.io.formatting import format_amount, format_round
from autograder.results.record import Figure, Machine, Run
from switchbook.charts.model import Axis, Chart, Point, Reference, Series
from switchbook.charts.readings import choose_scale, gap_notes, point_of

MOST_CURVES = 10
MOST_YARDSTICKS = 4


def curves_of(run: Run, figures: Sequence[Figure]) -> list[Series]:
    curves: dict[str, list[Point]] = {}
    for figure in figures:
        if figure.point and (point := point_of(run, figure)):
            curves.setdefault(figure.point.curve, []).append(replace(point, median=None, mean=None))
    return [Series(name, tuple(sorted(points, key=lambda point: point.x))) for name, points in curves.items()]


def sweep(title: str, run: Run, figures: Sequence[Figure], x_label: str, value_label: str) -> Chart:
    """Figures with a place in the sweep make the curves. Any other is a level line to hold them against."""
    unit = next((figure.point.unit for figure in figures if figure.point), "")
    swept = [figure for figure in figures if figure.point and figure.point.unit == unit]
    curves = curves_of(run, swept)[:MOST_CURVES]
    levels = [point for figure in figures if not figure.point and (point := point_of(run, figure))]
    lines = [Reference(_level_label(point), point.value, "value") for point in levels[:MOST_YARDSTICKS]]

    points = [point for curve in curves for point in curve.points]
    notes = gap_notes(figures)
    if (undrawn := sum(not figure.not_measured for figure in figures) - len(points) - len(lines)) > 0:
        notes.append(f"Figures that do not fit this chart, and are not drawn: {undrawn}.")
    statistics = {figure.statistic for figure in swept}
    if len(statistics) == 1:
        value_label += f", {statistics.pop()}"
    places = [point.x for point in points]
    doubling = bool(places) and min(places) > 0 and max(places) >= 8 * min(places)
    return Chart(
        "lines",
        title,
        Axis(value_label, scale=choose_scale(points, [line.at for line in lines])),
        tuple(curves),
        Axis(x_label, unit, "log" if doubling else "linear"),
        tuple(lines),
        tuple(notes),
        incomplete=any(figure.not_measured for figure in figures),
    )


def _level_label(point: Point) -> str:
    return f"{point.label}: {format_amount(point.value)}" + (f" ({point.remark})" if point.remark else "")


def cache_kib(machine: Machine, level: int) -> int | None:
    sizes = (cache.kib for cache in machine.caches if cache.level == level and cache.kind != "instruction")
    return next(sizes, None) or None


def with_cache_lines(chart: Chart, machine: Machine, *, private: bool) -> Chart:
    """Marks where the curves should bend. Two private arrays fill a cache at half the size that one does."""
    if chart.empty or chart.x_axis.unit != "KiB":
        return chart
    l1, l2 = cache_kib(machine, 1), cache_kib(machine, 2)
    sizes = {"L1": l1, "L2/2": l2 / 2 if l2 and private else None, "L2": l2}
    lines = [Reference(label, kib) for label, kib in sizes.items() if kib]
    note = "This machine does not report its cache sizes, so no bend can be predicted."
    if lines:
        known = ", ".join(f"{line.label} = {format_round(line.at, 'KiB')}" for line in lines)
        note = f"From this machine's caches: {known}."
    if l2 and private:
        note += " Past L2/2 the two arrays no longer fit in L2 together; past L2 not even one does."
    return replace(chart, references=(*chart.references, *lines), notes=(note, *chart.notes))
