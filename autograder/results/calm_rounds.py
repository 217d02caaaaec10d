"""Picks the rounds in which the core ran at its best. Part of estimator 2, and frozen with it.

The choice rests on `core_share` alone and never on the samples that are chosen, so it favours no
lucky batch. c/harness/statistics.c makes the same choice.
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from autograder.results.record import CYCLE_LOOP, SHARE_LOOP, Loop, Run

CALM_WITHIN = 0.03  # of the core's best
LEAST_ROUNDS = 5  # If fewer are calm, the calmest stand in.
LEAST_PASSES = 3  # Likewise, since one pass cannot show how passes differ.

Numbers = NDArray[np.float64]
Indices = NDArray[np.intp]
Ticks = tuple[int, ...]


@dataclass(frozen=True)
class Choice:
    """Some of a loop's samples."""

    samples: Indices
    passes: Indices  # in which each was taken
    # The chain hardly notices a neighbour, so this ratio, in their rounds, leaves out the clock speed.
    probe_per_link: float


class Rounds:
    """All the rounds of a run, in the order taken."""

    def __init__(self, passes: tuple[Ticks, ...], probe: Ticks, chain: Ticks) -> None:
        self._table = np.array(passes or [[1]], dtype=float)
        self._phased = bool(passes)
        self._probe = np.array(probe, dtype=float)
        self._chain = np.array(chain, dtype=float)
        self._choices: dict[tuple[int | None, int, bool], Choice] = {}

    def took_turns(self, loops: list[Loop]) -> bool:
        """Whether these met the same conditions. Without phases on record, equal rounds show it."""
        if self._phased:
            return len({loop.phase for loop in loops}) == 1
        return len(self._probe) > 0 and all(len(loop.samples) % len(self._probe) == 0 for loop in loops)

    def calm(self, loop: Loop) -> Choice:
        key = (loop.phase, len(loop.samples), loop.only_waits)
        if key not in self._choices:
            self._choices[key] = self._choose(loop)
        return self._choices[key]

    def _choose(self, loop: Loop) -> Choice:
        count = len(loop.samples)
        rounds = self._rounds_of(loop)
        if not len(rounds):
            return Choice(np.arange(count), np.zeros(count, dtype=np.intp), 0)
        enough = math.ceil(LEAST_ROUNDS * max(count / len(rounds), 1))
        rounds = rounds[np.arange(count) * len(rounds) // count]  # now one for each sample
        if loop.only_waits:  # A shared core does not change it, so every round counts.
            return Choice(np.arange(count), self._stretches[0][rounds], 0)
        crowding = self._crowding[rounds]
        limit = max(self._best * (1 + CALM_WITHIN), _nth(crowding, enough - 1))
        passes = self._stretches[0][rounds]
        chosen = crowding <= limit
        calmest = {number: crowding[passes == number].min() for number in set(passes.tolist())}
        for number in sorted(calmest, key=lambda number: (calmest[number], number))[:LEAST_PASSES]:
            chosen |= (passes == number) & (crowding == calmest[number])
        samples = np.flatnonzero(chosen)
        return Choice(samples, passes[samples], self._typical_ratio(rounds[samples]))

    def _rounds_of(self, loop: Loop) -> Indices:
        if not len(self._probe) or not self._table.any() or not self.took_turns([loop]):
            return np.arange(0)
        phases = self._stretches[1]
        return np.flatnonzero(phases == loop.phase) if loop.phase is not None else np.arange(len(phases))

    @cached_property
    def _stretches(self) -> tuple[Indices, Indices]:
        """The pass and the phase of each round."""
        ends = np.cumsum(self._table)
        middles = (np.arange(len(self._probe)) + 0.5) * ends[-1] / len(self._probe)
        passes, phases = np.divmod(np.searchsorted(ends, middles), self._table.shape[1])
        return passes, phases

    @cached_property
    def _crowding(self) -> Numbers:
        """The slower of the probes on either side. A pass's first round takes the two after it."""
        own = np.arange(len(self._probe))
        first = np.diff(self._stretches[0], prepend=-1) != 0
        other = np.where(first, own + 1, own - 1).clip(max=own[-1])
        return np.asarray(np.maximum(self._probe, self._probe[other]))

    @cached_property
    def _best(self) -> float:
        """Not the very quickest, which may be a fluke."""
        return _nth(self._crowding, min(2, len(self._crowding) // 20))

    def _typical_ratio(self, rounds: Indices) -> float:
        links = self._chain[rounds * len(self._chain) // len(self._probe)] if len(self._chain) else np.ones(1)
        return _nth(self._crowding[rounds], len(rounds) // 2) / max(_nth(links, len(links) // 2), 1)

    @cached_property
    def clock_spread(self) -> float:
        """The standard deviation of the core's clock from pass to pass, as a share of it."""
        if not (self._table.any() and len(self._chain) == len(self._probe) > 0 and self._chain.all()):
            return 0
        by_pass = np.split(self._chain, np.flatnonzero(np.diff(self._stretches[0])) + 1)
        clocks = np.log([_nth(links, len(links) // 10) for links in by_pass])
        return float(clocks.std(ddof=1)) if len(clocks) >= LEAST_PASSES else 0

    @cached_property
    def best_ratio(self) -> float:
        """Of single probes, since even a busy neighbour pauses for that long."""
        probe, links = (_nth(n, len(n) // 1000) if len(n) else 1 for n in (self._probe, self._chain))
        return max(probe, 1) / max(links, 1)


_remembered = lru_cache(maxsize=32)(Rounds)  # All the figures of a run ask for the same.


def rounds_of(run: Run) -> Rounds:
    core = {loop.name: tuple(loop.samples) for loop in run.loops if loop.name in (SHARE_LOOP, CYCLE_LOOP)}
    return _remembered(tuple(map(tuple, run.passes)), core.get(SHARE_LOOP, ()), core.get(CYCLE_LOOP, ()))


def _nth(numbers: Numbers, rank: int) -> float:
    """The smallest has rank 0. A rank beyond the end gives the largest."""
    rank = min(rank, len(numbers) - 1)
    return float(np.partition(numbers, rank)[rank])


def probe_cycles(run: Run, choice: Choice) -> float | None:
    """What an operation of `core_share` took in those rounds."""
    batches = {loop.name: loop.batch for loop in run.loops}
    if not (choice.probe_per_link and {SHARE_LOOP, CYCLE_LOOP} <= batches.keys()):
        return None
    return choice.probe_per_link * batches[CYCLE_LOOP] / batches[SHARE_LOOP]


def lost_share(run: Run, choice: Choice) -> float:
    """How much of the core's speed a neighbour took even in those rounds: from 0 to 1."""
    if not choice.probe_per_link:
        return 0
    speed = rounds_of(run).best_ratio / choice.probe_per_link
    if run.free_core_cycles and (cycles := probe_cycles(run, choice)):
        speed = min(speed, run.free_core_cycles / cycles)
    return max(0, 1 - speed)
