"""What `switchbook grade` prints: its progress, and what is left for a person to do."""

import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Sized
from pathlib import Path
from typing import TypeVar

from autograder.classroom.gradebook import Gradebook
from autograder.classroom.grades import Status

T = TypeVar("T")
MOST_LISTED = 10


def counted(items: Iterable[T], doing: str) -> Iterator[T]:
    """Shows progress: in place on a terminal, and as a line now and then in a log."""
    live = sys.stderr.isatty()
    total = f" of {len(items)}" if isinstance(items, Sized) else ""
    shown, count = time.monotonic(), 0
    for count, item in enumerate(items, 1):
        yield item
        if time.monotonic() - shown > (0.1 if live else 2):
            shown = time.monotonic()
            print(f"{doing}: {count}{total}", end="\r" if live else "\n", file=sys.stderr, flush=True)
    print(f"{doing}: {count}{total}, done.", file=sys.stderr, flush=True)


def at_most(lines: Sequence[str]) -> list[str]:
    more = [f"and {len(lines) - MOST_LISTED} more"] if len(lines) > MOST_LISTED else []
    return [f"  {line}" for line in [*lines[:MOST_LISTED], *more]]


def summary_of(book: Gradebook, out: Path) -> list[str]:
    lines = [f"{out / 'grades.csv'}: {len(book.results)} {'row' if len(book.results) == 1 else 'rows'}"]
    for name in book.exercises:
        statuses = Counter(result.status for result in book.results_in([name]))
        lines.append(
            f"  {name}: "
            + ", ".join(f"{statuses[one]} {one.value}" for one in reversed(Status) if statuses[one])
        )
    if any(result.status is Status.PENDING for result in book.results_in(book.exercises)):
        lines.append(
            "  Pending: the score is final, and the percent waits for marks/ (or give --automatic-only)."
        )
    unreadable = [
        f"{result.attempt.upload.path}: {result.attempt.reason}"
        for row in book.results.values()
        for result in row.values()
        if result.attempt and result.status is Status.UNREADABLE
    ]
    if unreadable:
        lines += ["Unreadable, and so without a grade:", *at_most(list(dict.fromkeys(unreadable)))]
    kinds = Counter(kind for flags in book.flags.values() for kind in {flag.kind for flag in flags})
    if kinds:
        lines.append(f"{out / 'flags.csv'}: for you to look at; no points were taken")
        lines.append("  " + ", ".join(f"{count} {kind}" for kind, count in sorted(kinds.items())))
    return lines
