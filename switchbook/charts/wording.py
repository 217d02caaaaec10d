"""Numbers and other people's text, as charts and reports write them."""

import re

from autograder.io.text import printable
from autograder.results.quantities import format_ns, rounded, time_unit_for
from autograder.results.record import NotMeasured

LONGEST_TEXT = 3000


def format_amount(number: float, unit: str = "ns") -> str:
    """Three significant digits, with the unit."""
    if unit == "ns" and (number == 0 or 0.1 <= abs(number) < 1e14):
        return format_ns(number).replace("-", "−")
    return format_round(number if unit == "KiB" else rounded(number), unit)


def format_round(number: float, unit: str) -> str:
    """Without trailing zeros, as an axis or a size is written: `2 µs`, `1.25 MiB`."""
    if unit == "ns":
        unit, size = time_unit_for(number)
        number /= size
    elif unit == "KiB" and abs(number) >= 1024:
        number, unit = number / 1024, "MiB"
    elif unit in ("tasks", "bytes") and number == 1:
        unit = unit.removesuffix("s")
    return (f"{number + 0.0:g}".replace("-", "−") + ("%" if unit == "%" else f" {unit}")).strip()


def format_ratio(ratio: float) -> str:
    return f"{ratio:,.0f}" if 100 <= ratio < 1e9 else f"{ratio:#.3g}".removesuffix(".")


def with_units_attached(text: str) -> str:
    """So that no line breaks between a number and its unit."""
    return re.sub(r"(?<=\d) (?=(?:[nµm]?s|[KM]iB|B)\b)", "\N{NO-BREAK SPACE}", text)


def why_missing(gap: NotMeasured) -> str:
    return f"{gap.reason.rstrip('.')}. {gap.remedy}".strip()


def one_line(text: str) -> str:
    """Somebody's text, without what would break XML or steer a terminal."""
    return re.sub("[\ufffe\uffff]", " ", printable(" ".join(text.split()), LONGEST_TEXT))


def format_count(count: float) -> str:
    """A count per operation, which is seldom whole."""
    if abs(count) >= 1e12:
        return f"{count:.3g}"
    decimals = 0 if abs(count) >= 100 else 1 if abs(count) >= 10 else 2
    return f"{round(count, decimals) + 0.0:,.{decimals}f}".replace("-", "−")
