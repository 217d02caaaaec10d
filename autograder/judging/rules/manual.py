"""Writes the tables of docs/grader.md: `python -m autograder.judging.rules.manual docs/grader.md`."""

import math
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from autograder.io.files import write_atomically
from autograder.io.formatting import format_ns
from autograder.judging.diagnoses import ADVICE
from autograder.judging.rules.base import RULES, TIMES
from autograder.judging.rules.expected import RANGES
from autograder.results.quantities import AnyQuantity, Quantity

_GENERATED = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def with_tables(page: str) -> str:
    tables = {"rules": _rules, "diagnoses": _diagnoses, "ranges": _ranges}
    return _GENERATED.sub(lambda block: f"{block[1]}{tables[block[2]]()}{block[3]}", page)


def _rules() -> str:
    return "\n".join(
        f"### {stage.value}\n\n"
        + _table(
            ("Rule", "Applies to", "Reason"),
            ((f"`{rule.name}`", _applies_to(rule.quantities), rule.reason) for rule in rules),
        )
        for stage, rules in RULES.items()
    )


def _applies_to(quantities: frozenset[AnyQuantity]) -> str:
    def names(chosen: frozenset[AnyQuantity]) -> str:
        return ", ".join(f"`{quantity.value}`" for quantity in Quantity if quantity in chosen)

    if quantities >= TIMES:
        return "times" if quantities == TIMES else "all"
    return f"times but {names(TIMES - quantities)}" if len(TIMES - quantities) < 3 else names(quantities)


def _diagnoses() -> str:
    rows = ((f"`{name.value}`", advice.cause, str(advice.section)) for name, advice in ADVICE.items())
    return _table(("Diagnosis", "What the message says", "Section of the book"), rows)


def _ranges() -> str:
    def span(low: float, high: float) -> str:
        start = f"{low:g} ns"
        return f"{start} to {format_ns(high)}" if math.isfinite(high) else f"from {start}"

    rows = (
        (f"`{quantity.value}`", span(found.low, found.high), span(found.least, found.most), found.basis)
        for quantity, found in RANGES.items()
    )
    return _table(("Quantity", "Usual", "Possible", "Drawn around"), rows)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (headings, ["---"] * len(headings), *rows)
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


if __name__ == "__main__":
    path = Path(sys.argv[1])
    write_atomically(path, with_tables(path.read_text(encoding="utf-8")))
