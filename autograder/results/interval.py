"""A value with its interval, and the one policy for what may be concluded from it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Interval:
    """It has no `<` or `>`, which would ignore the interval."""

    value: float
    low: float
    high: float

    @property
    def error(self) -> float:
        return max(self.high - self.value, self.value - self.low)

    @property
    def lost(self) -> bool:
        """The interval includes zero."""
        return self.low <= 0 <= self.high

    @property
    def positive(self) -> bool:
        return self.low > 0

    def above(self, other: "Interval | float", times: float = 1) -> bool:
        """Clearly more than `times` the other. False means only that the results do not show it."""
        return self.low > times * (other.high if isinstance(other, Interval) else other)

    def below(self, other: "Interval | float", times: float = 1) -> bool:
        """Clearly less than `times` the other."""
        return self.high < times * (other.low if isinstance(other, Interval) else other)

    def differs_from(self, other: "Interval") -> bool:
        return self.above(other) or self.below(other)

    def over(self, other: "Interval") -> "Interval | None":
        """The ratio, with the least and the most that the two allow. None unless both are above zero."""
        if not (self.positive and other.positive):
            return None
        return Interval(self.value / other.value, self.low / other.high, self.high / other.low)
