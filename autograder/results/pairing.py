"""Compares two figures that took turns, block by block.

A slow spell slows both, and so cancels in their ratio, though it widens the interval of each.
"""

import math

import numpy as np

from autograder.results.calm_rounds import LEAST_PASSES, rounds_of
from autograder.results.estimate import summarise
from autograder.results.estimator_2 import RESOLUTION, STUDENT_T, blocks_of, terms_of
from autograder.results.interval import Interval
from autograder.results.record import Figure, Run

WIDEST = 20  # as a logarithm: beyond it, an interval says nothing and would only overflow


def paired_ratio(run: Run, top: Figure, bottom: Figure) -> Interval | None:
    """None unless their loops were interleaved and both are above zero in every block."""
    rounds = rounds_of(run)
    one, other = summarise(run, top), summarise(run, bottom)
    loops = [loop for figure in (top, bottom) for _, loop in run.terms(figure)]
    if not (one and other and one.value > 0 and other.value > 0 and rounds.took_turns(loops)):
        return None
    upper, lower = terms_of(run, top, rounds), terms_of(run, bottom, rounds)
    above, below = blocks_of(upper, lower), blocks_of(lower, upper)
    count = len(above.values)
    if count < LEAST_PASSES or min(above.values.min(), below.values.min()) <= 0:
        return None

    ratio = one.value / other.value
    strays = np.log(above.values / below.values / ratio)
    spread = math.sqrt(above.weights @ strays**2 * count / (count - 1))
    steps = (
        term.weight * term.step / of.value for terms, of in ((upper, one), (lower, other)) for term in terms
    )
    factor = math.exp(min(math.hypot(STUDENT_T[count] * spread, RESOLUTION, *steps), WIDEST))
    return Interval(ratio, ratio / factor, ratio * factor)


def ratio_of(run: Run, top: Figure, bottom: Figure) -> Interval | None:
    """By pairs where they took turns and that says more, and otherwise from the two intervals."""
    one, other = summarise(run, top), summarise(run, bottom)
    if not (one and other):
        return None
    found = filter(None, (paired_ratio(run, top, bottom), one.interval.over(other.interval)))
    return min(found, key=lambda ratio: ratio.high / ratio.low, default=None)
