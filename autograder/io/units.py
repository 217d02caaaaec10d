"""Units, and values with the unit or the error in the same cell, such as `1.2 ± 0.1 µs`."""

import re
import unicodedata
from dataclasses import dataclass

from autograder.results.quantities import rounded

TICKS, COUNT = "ticks", "count"
NS_PER_UNIT = {"ps": 1e-3, "ns": 1.0, "us": 1e3, "ms": 1e6, "s": 1e9}
_SPELLINGS = {
    "ps": "p(ico)?-?(s|secs?|seconds?)",
    "ns": "n(ano)?-?(s|secs?|seconds?|sek|sekunden?)",
    # Beside µ itself: what becomes of it when UTF-8, DOS or Mac text is read as Windows-1252.
    "us": "(u|μ|âμ|æ|¬μ|mu|mi[ck]ro)-?(s|secs?|seconds?|sek|sekunden?)",
    "ms": "m(illi)?-?(s|secs?|seconds?|sek|sekunden?)",
    "s": "s|secs?|seconds?|sek|sekunden?",
    TICKS: "((tsc|cpu|clock|core)[ _-]?)?(ticks?|cycles?|cyc|clocks?)|tsc",
    COUNT: "counts?|calls|switches|times",
}
_LONGEST = 100
_CELL = re.compile(r"(?P<number>.*?[0-9][.,]?) *(?P<unit>(?:[^\W\d]|[(\[¬])[^0-9]*)?")


@dataclass(frozen=True)
class Cell:
    """The parts of a value, still as text."""

    number: str
    error: str = ""
    unit: str = ""


def unit_named(text: str) -> str | None:
    """A key of NS_PER_UNIT, or TICKS or COUNT. A trailing `/op` or `per call` is allowed."""
    name = unicodedata.normalize("NFKC", text[:_LONGEST]).casefold().strip("[]() .")
    name = re.sub(r" *(/| per ) *(op|operation|call|syscall|iter|iteration|(context )?switch)$", "", name)
    return next((unit for unit, pattern in _SPELLINGS.items() if re.fullmatch(pattern, name)), None)


def split_value(text: str) -> Cell:
    if len(text) > _LONGEST:
        return Cell(text)
    plain = " ".join(text.split()).lstrip("~≈='\" ").rstrip('"')  # ="1.2" and '1.2 keep text in a spreadsheet
    parts = [_CELL.fullmatch(part.strip()) for part in re.split(r"±|\+/?-", plain, maxsplit=1)]
    matches = [part for part in parts if part]
    units = {unit_named(part["unit"]) or part["unit"] for part in matches if part["unit"]}
    if len(matches) < len(parts) or len(units) > 1:
        return Cell(plain)
    return Cell(
        matches[0]["number"], matches[1]["number"] if matches[1:] else "", units.pop() if units else ""
    )


def to_ns(number: float, ns_per_unit: float) -> float:
    """Rounded, so that 0.3 µs and 300 ns are the very same number."""
    return rounded(number * ns_per_unit, 13)
