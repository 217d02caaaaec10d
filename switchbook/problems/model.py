"""A problem as plain data. Answers are worked out from the figures as printed, never from hidden ones."""

from dataclasses import dataclass
from random import Random

from autograder.io.formatting import format_number, rounded
from autograder.sections import Section


@dataclass(frozen=True)
class Part:
    question: str
    answer: str
    working: str
    marks: int = 1
    slip: str = ""
    """The wrong answer that a marker should expect, and where it comes from."""


@dataclass(frozen=True)
class Table:
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Problem:
    title: str
    story: str
    table: Table
    parts: tuple[Part, ...]
    section: Section

    @property
    def marks(self) -> int:
        return sum(part.marks for part in self.parts)


def draw(random: Random, low: float, high: float, digits: int = 3) -> float:
    """A number that prints exactly."""
    return rounded(random.uniform(low, high), digits)


def exact(number: float) -> str:
    """Thousands are set apart by spaces, because half the world reads 1,250 as one and a quarter."""
    return format_number(number, 10).replace(",", "\N{NO-BREAK SPACE}")


def about(number: float, digits: int = 3) -> str:
    return exact(rounded(number, digits))
