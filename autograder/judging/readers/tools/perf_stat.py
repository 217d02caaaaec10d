"""Reads `perf stat`: text in any locale, CSV (-x) and JSON (-j), whole or split by CPU or interval."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from autograder.io.units import to_ns
from autograder.judging.claim import Claim
from autograder.judging.readers.tools.lines import decimal, whole
from autograder.results.quantities import Quantity

SIGN = r'Performance counter stats|"counter-value"|[,;\t](?:cycles|instructions|task-clock|cpu-clock)\b'
NOTHING_FOUND = (
    "this output of perf stat has no count of context switches and no elapsed time. "
    "Paste all of it, or run perf stat -e context-switches."
)
EVENTS = {
    "context-switches": Quantity.CONTEXT_SWITCHES,
    "cs": Quantity.CONTEXT_SWITCHES,
    "sched:sched_switch": Quantity.CONTEXT_SWITCHES,
    "raw_syscalls:sys_enter": Quantity.SYSCALLS,
    "duration_time": Quantity.ELAPSED,
}
_KNOWN = (*EVENTS, "instructions", "cycles")  # The last two serve only as witnesses of our own runs.
_NAME = rf"(?:(?P<pmu>\w+)/)?(?P<event>{'|'.join(_KNOWN)})(?:[:/](?P<modifiers>[a-zA-Z]*))?"
_VALUE = r"<not \w+>|[0-9]{1,3}(?:[ '’][0-9]{3})+|[0-9][0-9.,'’]*"
_START = re.compile(r"Performance counter stats for (.*)|# started on")
_ELAPSED = re.compile(r"(?<!\S)(\S+)(?: +\+- +\S+)? +seconds time elapsed")
_TEXT = re.compile(rf"(?<!\S)(?P<value>{_VALUE})\s+(?:ns\s+)?{_NAME}(?!\S)")
_CSV = re.compile(
    rf"(?<![0-9.])(?P<value><not \w+>|[0-9]+(?:\.[0-9]+)?)(?P<by>[,;\t|:@])"
    rf"(?:(?:ns)?(?P=by))?{_NAME}(?=(?P=by)|$)"
)
_JSON = re.compile(rf'"counter-value" *: *"?(?P<value>[^"]*?)"?, *"[^{{}}]*?event" *: *"{_NAME}"')
_USER_ONLY = (
    "perf counted user mode only (:u), and switches happen in the kernel, so its 0 says nothing. "
    "Count with getrusage or /usr/bin/time -v, or run perf as root."
)


@dataclass(frozen=True)
class _Count:
    index: int
    event: str
    part: str  # the CPU, thread, interval or kind of core that it covers
    value: float | None
    why_missing: str
    partial: bool  # a modifier such as :u leaves out some of the work


def read(lines: list[str]) -> list[Claim]:
    return [claim for _, claims in reports(lines) for claim in claims]


def reports(lines: list[str]) -> Iterator[tuple[str, list[Claim]]]:
    """The heading and the claims of each run of perf stat in the paste."""
    heading = ""
    counts: list[_Count] = []
    seen: set[tuple[str, str]] = set()
    for index, line in enumerate(lines):
        start, count = _START.search(line), _read_count(line, index, EVENTS)
        # CSV and JSON have no heading: there the next run begins where a counter comes again.
        if start or (count and not heading and (count.event, count.part) in seen):
            yield heading, _totals(counts)
            heading, counts, seen = (start[1] or "" if start else ""), [], set()
        if count and (count.event, count.part) not in seen:
            counts.append(count)
            seen.add((count.event, count.part))
        if "seconds time elapsed" in line and (elapsed := _ELAPSED.search(line)):
            others = [claim for claim in _totals(counts) if claim.quantity is not Quantity.ELAPSED]
            yield heading, [*others, _elapsed(elapsed, index)]
            heading, counts, seen = "", [], set()
    yield heading, _totals(counts)


def whole_counts(lines: list[str]) -> dict[str, float]:
    """By event, summed over the kinds of core. Without what was not counted, or only in part."""
    totals: dict[str, float] = {}
    for index, line in enumerate(lines):
        if (count := _read_count(line, index, _KNOWN)) and count.value is not None and not count.partial:
            totals[count.event] = totals.get(count.event, 0) + count.value
    return totals


def _read_count(line: str, index: int, events: Collection[str]) -> _Count | None:
    if not any(event in line for event in events) or "perf stat" in line or _START.search(line):
        return None
    match = _JSON.search(line) or _CSV.search(line) or _TEXT.search(line.partition(" #")[0])
    if not match or match["event"] not in events:
        return None
    modifiers, text = match["modifiers"] or "", match["value"]
    why = ""
    if text.startswith("<"):
        why = f"perf says {text}. Count with getrusage or strace -c instead."
    elif (
        "u" in modifiers and "k" not in modifiers and EVENTS.get(match["event"]) is Quantity.CONTEXT_SWITCHES
    ):
        why = _USER_ONLY
    value = None if why else (whole if match.re is _TEXT else decimal)(text, index)
    part = " ".join([*line[: match.start()].split(), match["pmu"] or "", modifiers])
    return _Count(index, match["event"], part, value, why, bool(modifiers))


def _totals(counts: list[_Count]) -> list[Claim]:
    """One claim for each quantity: the sum of the parts of the first event that measured it."""
    claims = []
    for quantity in dict.fromkeys(EVENTS.values()):
        if not (found := [count for count in counts if EVENTS[count.event] is quantity]):
            continue
        first = next((count for count in found if count.value is not None), found[0])
        parts = [count.value for count in found if count.event == first.event and count.value is not None]
        claims.append(
            Claim(
                name=f"line {first.index + 1}",
                quantity=quantity,
                value=sum(parts) if parts else None,
                why_missing=first.why_missing,
                about=first.event,
                tool="perf stat",
            )
        )
    return claims


def _elapsed(match: re.Match[str], index: int) -> Claim:
    ns = to_ns(decimal(match[1], index), 1e9)
    return Claim(f"line {index + 1}", Quantity.ELAPSED, ns, about="the whole command", tool="perf stat")
