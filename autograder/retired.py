"""Stand-ins for released names that nothing in the project uses any more. aliases.py leads here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar, cast

from autograder.judging.diagnoses import Advice
from autograder.results.interval import Interval
from autograder.sections import Section

T = TypeVar("T")
IN_MEMORY = 1 << 20
Readers = Mapping[str, Callable[[], bytes]]
# The layout of switchbook/slides/house.potx.
NAVY = "#12395b"
KEPT = ("Title Slide", "Title and Content", "Title Only", "Blank")
MASTER = ((44, 18, 872, 68), (44, 94, 872, 414), (44, 512, 150, 22), (204, 512, 552, 22), (836, 512, 80, 22))
COVER = ((72, 110, 816, 150), (72, 284, 816, 190))
SMALL_DIFFERENCE = Advice(
    "A refill of next to nothing falls on either side of zero, as when both arrays fit the cache.",
    "Read it as no measurable cost; a longer run on a quiet machine narrows the interval.",
    Section.INDIRECT_COST,
)


class Scratch:
    def __init__(self) -> None:
        self.values: list[Any] = []

    def put(self, value: T) -> "Kept[T]":
        self.values.append(value)
        return Kept(self, len(self.values) - 1, 1)


@dataclass(frozen=True)
class Kept(Generic[T]):
    scratch: Scratch
    start: int
    size: int

    def get(self) -> T:
        return cast(T, self.scratch.values[self.start])


Ratio = Interval


class _Point(Protocol):
    interval: Interval


def bounds(point: _Point) -> tuple[float, float]:
    return point.interval.low, point.interval.high


def ratio_of(top: _Point, bottom: _Point) -> Interval | None:
    return top.interval.over(bottom.interval)


def differ(one: _Point, other: _Point) -> bool:
    return one.interval.differs_from(other.interval)
