"""Reads lmbench: lat_syscall, lat_pipe, lat_ctx and the tables of its summary."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from autograder.io.units import to_ns
from autograder.judging.claim import Claim
from autograder.judging.readers.tools.lines import decimal
from autograder.results.quantities import AnyQuantity, Quantity

SIGN = r": [0-9.,]+ microseconds$|L M B E N C H|\[lmbench"
NOTHING_FOUND = (
    "this output of lmbench has no null call, pipe latency or context switch. "
    "Paste that of `lat_syscall null`, `lat_pipe` or `lat_ctx -s 0 2`."
)
_LATENCIES = {"Simple syscall": Quantity.SYSCALL, "Pipe latency": Quantity.ROUND_TRIP}
_LATENCY = re.compile(rf"({'|'.join(_LATENCIES)}): *(\S+) +microsec")
_BLOCK = re.compile(r"size=([0-9]{1,9})k +ovr=(\S+)", re.IGNORECASE)
_POINT = re.compile(r"\s*([0-9]{1,6})\s+(-?[0-9][0-9.,]*)")
_NUMBER = re.compile(r"-?[0-9]+(?:[.,][0-9]*)?[KM]?|-")
# By the first line of a table's header: which of the columns after the host and its OS hold what.
_TABLES = (
    (re.compile(r"Host\s+OS\s+Mhz\s+null"), {1: Quantity.SYSCALL}),
    (re.compile(r"Host\s+OS\s+2p/0K\s+Pipe"), {0: Quantity.SWITCH, 1: Quantity.ROUND_TRIP}),
    (re.compile(r"Host\s+OS\s+2p/0K"), {0: Quantity.SWITCH}),
)


def read(lines: list[str]) -> list[Claim]:
    claims: list[Claim] = []
    tabled: dict[tuple[str, AnyQuantity, float | None], Claim] = {}  # The summary prints 2p/0K in two tables.
    for index, line in enumerate(lines):
        if latency := _LATENCY.search(line):
            claims.append(_claim(index, _LATENCIES[latency[1]], latency[2], latency[1]))
        elif block := _BLOCK.search(line):
            claims += _lat_ctx(lines, index, int(block[1]), block[2])
        elif wanted := next((wanted for header, wanted in _TABLES if header.search(line)), None):
            for claim in _summary(lines, index, wanted):
                tabled.setdefault((claim.machine, claim.quantity, claim.value), claim)
    return [*claims, *tabled.values()]


def _claim(index: int, quantity: Quantity, microseconds: str, about: str) -> Claim:
    scale = {"K": 1e6, "M": 1e9}.get(microseconds[-1], 1e3)
    ns = to_ns(decimal(microseconds.rstrip("KM"), index), scale)
    return Claim(f"line {index + 1}", quantity, ns, about=about, tool="lmbench")


def _lat_ctx(lines: list[str], start: int, kib: int, overhead: str) -> list[Claim]:
    """The switch among the fewest processes. lat_ctx has already subtracted its overhead."""
    quantity = Quantity.SWITCH_TOTAL if kib else Quantity.SWITCH
    rows = ((i, _POINT.fullmatch(lines[i])) for i in range(start + 1, len(lines)) if lines[i])
    points = [(int(row[1]), i, row[2]) for i, row in takewhile(lambda item: item[1], rows) if row]
    if points:
        processes, index, time = min(points)
        switch = _claim(index, quantity, time, f"lat_ctx, {processes} processes of {kib} KiB")
    else:
        why = "lat_ctx prints no line when its difference comes out negative. Run it again, under taskset."
        switch = Claim(f"line {start + 1}", quantity, None, why_missing=why, tool="lmbench")
    # With data, the overhead includes walking it.
    control = [] if kib else [_claim(start, Quantity.PIPE_SELF, overhead, "lat_ctx's overhead")]
    return [replace(switch, working_set_kib=kib), *control]


def _summary(lines: list[str], header: int, wanted: dict[int, Quantity]) -> Iterator[Claim]:
    ruler = next((i for i in range(header + 1, min(header + 4, len(lines))) if "-- --" in lines[i]), None)
    if ruler is None:
        return
    spans = [dashes.span() for dashes in re.finditer("-+", lines[ruler])]
    for index in range(ruler + 1, len(lines)):
        line = lines[index]
        if not line or "smaller is better" in line or "Host " in line or len(spans) < 3:
            return
        cells = _cells(line, spans)
        for column, quantity in wanted.items():
            if cells.get(column, "-") != "-":
                yield replace(_claim(index, quantity, cells[column], "summary"), machine=line.split()[0])


def _cells(line: str, spans: list[tuple[int, int]]) -> dict[int, str]:
    """Cells may be empty and the OS holds a space, so go by position unless pasting squeezed the spaces."""
    words = [word for word in re.finditer(r"\S+", line) if _NUMBER.fullmatch(word[0])]
    os_ends, columns = spans[1][1], spans[2:]
    if line[os_ends - 1 : os_ends + 1].endswith(" ") and line[os_ends - 1] != " " and "  " in line:
        return {
            min(range(len(columns)), key=lambda column: abs(columns[column][1] - word.end())): word[0]
            for word in words
            if word.start() > os_ends
        }
    # The OS is a name and a version, so the cells begin at the fourth word at the latest.
    rest = line.split()[2:]
    rest = rest[1:] if len(rest) > len(columns) or (rest and not _NUMBER.fullmatch(rest[0])) else rest
    return dict(enumerate(takewhile(_NUMBER.fullmatch, rest)))
