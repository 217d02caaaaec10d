"""Prints findings for a terminal of 80 columns: a table, then the messages that need reading."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from typer import echo, style

from autograder.io.formatting import format_ns
from autograder.io.text import printable
from autograder.judging.finding import CAVEAT, Finding, Verdict
from autograder.judging.messages import WIDTH, explain, label_of, tally, value_of, wrap
from autograder.results.catalogue import EXPERIMENTS

COLOURS = {Verdict.PLAUSIBLE: "green", Verdict.UNUSUAL: "yellow", Verdict.IMPLAUSIBLE: "red"}
WIDEST_NAME = 24


@dataclass(frozen=True)
class _Column:
    heading: str
    cell: Callable[[Finding], str]
    width: int


def print_findings(findings: Sequence[Finding], everything: bool = False) -> None:
    """With `everything`, sweeps are not condensed and every figure's message is printed."""
    lines = [*_table(findings, everything), ""]
    for heading, body, verdict in explain(findings, everything):
        lines += [*(style(line, COLOURS[verdict]) for line in wrap(heading, hang=2)), *body, ""]
    lines += [style(line, dim=True) for note in _notes(findings, everything) for line in wrap(note)]
    lines.append(style(tally(findings), bold=True))
    echo("\n".join(lines), color=False if os.environ.get("NO_COLOR") else None)


def _table(findings: Sequence[Finding], everything: bool) -> Iterator[str]:
    single = [finding for finding in findings if everything or finding.curve is None]
    columns = _columns(single or findings)
    middle = sum(column.width + 1 for column in columns)
    verdict_width = max((len(finding.verdict.value) for finding in findings), default=0)
    names = max((len(_name(finding)) for finding in single), default=WIDEST_NAME)
    name_width = max(6, min(names + 1, WIDEST_NAME, WIDTH - 3 - middle - verdict_width))

    headings = "".join(f" {column.heading:>{column.width}}" for column in columns)
    yield style(f" {'figure':{name_width}}{headings}  verdict", bold=True)
    for number, (title, members) in enumerate(groupby(findings, key=_title)):
        group = list(members)
        if title or number:
            yield style(printable(title, WIDTH), "cyan", bold=True)
        curves: dict[str, list[Finding]] = {}
        for finding in group:
            if finding.curve is not None and not everything:
                curves.setdefault(finding.curve, []).append(finding)
                continue
            cells = "".join(f" {column.cell(finding):>{column.width}}" for column in columns)
            if finding.value is None:
                cells = f" {'not measured':{middle - 1}}"
            yield from _row(_name(finding), name_width, cells, finding.verdict)
        for curve, points in curves.items():
            yield from _curve_row(curve, points, name_width + middle)


def _columns(findings: Sequence[Finding]) -> list[_Column]:
    """Those that have something to show."""
    recounted = any(finding.syscalls_per_op is not None for finding in findings)
    layout: list[tuple[str, Callable[[Finding], str]]] = [
        ("headline", value_of),
        ("", _flag),
        ("±", _error),
        ("median", lambda finding: _time(finding.median)),
        ("mean", lambda finding: _time(finding.mean)),
        ("sw/calls" if recounted else "switches", _witness),
    ]
    widths = (max((len(cell(f)) for f in findings if f.value is not None), default=0) for _, cell in layout)
    columns = [
        _Column(heading, cell, max(width, len(heading)))
        for (heading, cell), width in zip(layout, widths, strict=True)
        if width
    ]
    if sum(column.width + 1 for column in columns) <= len("not measured"):
        return [_Column("headline", value_of, len("not measured"))]
    return columns


def _row(name: str, name_width: int, cells: str, verdict: Verdict) -> Iterator[str]:
    if len(name) > name_width:  # Cutting it short could make two names alike.
        yield f" {name}"
        name = ""
    yield f" {name:{name_width}}{cells}  {style(verdict.value, COLOURS[verdict])}"


def _curve_row(curve: str, points: list[Finding], width: int) -> Iterator[str]:
    values = [point.value for point in points if point.value is not None]
    span = f"{format_ns(min(values))} to {format_ns(max(values))}" if values else "not measured"
    flag = next(filter(None, map(_flag, points)), "")
    worst = max((point.verdict for point in points), key=lambda verdict: verdict.severity)
    affected = Counter(point.verdict for point in points)[worst]
    share = f"{affected} of {len(points)}" if affected < len(points) else f"all {len(points)}"
    described = f"{printable(curve, 30)}: {span} {flag}".rstrip()
    yield from _row(described, width - len(share) - 1, f" {share}", worst)


def _title(finding: Finding) -> str:
    if known := EXPERIMENTS.get(finding.experiment or ""):
        return f"{known.name}: {known.title}"
    return finding.experiment or finding.machine or ""


def _name(finding: Finding) -> str:
    return printable(finding.name, 40) if finding.experiment else label_of(finding)


def _flag(finding: Finding) -> str:
    return "emulated" if finding.emulated else "disturbed" if finding.disturbed else ""


def _time(ns: float | None) -> str:
    return "" if ns is None else format_ns(ns)


def _error(finding: Finding) -> str:
    if finding.low is None or finding.high is None or not finding.value:
        return ""
    share = (finding.high - finding.low) / 2 / abs(finding.value)
    return f"{share:.0%}" if share < 0.995 else ">99%"


def _witness(finding: Finding) -> str:
    switches, calls = finding.switches_per_op, finding.syscalls_per_op
    # Adding zero turns -0.0 into 0.0.
    counted = "" if switches is None else f"{round(switches, 1) + 0:.1f}"
    return counted if calls is None else f"{counted or '?'}/{round(calls, 1) + 0:g}"


def _notes(findings: Sequence[Finding], everything: bool) -> Iterator[str]:
    if not everything:
        remarks = (remark for f in findings if f.verdict is Verdict.PLAUSIBLE for remark in f.remarks)
        yield from (printable(remark, 400) for remark in list(dict.fromkeys(remarks))[:10])
    if any(finding.median is not None for finding in findings):
        calls = " and system calls" if any(f.syscalls_per_op is not None for f in findings) else ""
        yield (
            "Headline: the cost when nothing interferes, or the median or mean where waiting is the subject. "
            f"±: how far a repeat may differ. The witness is the kernel's count of "
            f"switches{calls} per operation."
        )
    if any(finding.emulated for finding in findings):
        yield "Emulated: the counts hold, but the times say nothing about hardware."
    elif any(finding.disturbed for finding in findings):
        yield "Disturbed: other work got in the way. Measure again when the machine is quiet."
    if not everything and any(finding.curve for finding in findings):
        yield "Each sweep takes one row; `switchbook check FILE --all` shows every point."
    yield CAVEAT
