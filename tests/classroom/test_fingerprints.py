"""Copies are found, and honest runs are not, on made-up samples."""

import numpy as np
import pytest

from autograder.classroom.fingerprints import find_matches, fingerprints_of
from autograder.results.record import Counter, Loop, Run, Task


def run_of(samples, wall_ns=1):
    task = Task(role="timer", voluntary=0, involuntary=0, cpus=[0])
    ticks = [int(sample) for sample in samples]
    loop = Loop(
        name="call",
        batch=1,
        samples=ticks,
        warmup=0,
        operations=1,
        wall_ns=wall_ns,
        placement="one-cpu",
        tasks=[task],
    )
    counter = Counter(name="made up", hz=1e9, step=1)
    return Run(
        started="2026-10-01T12:00:00Z",
        cpu=0,
        counter=counter,
        span_ticks=1,
        wall_ns=1,
        loops=[loop],
        figures=[],
    )


def pairs(runs):
    prints = list(map(fingerprints_of, runs))
    return {(match.first, match.second) for match in find_matches(lambda: prints)}


def fine(random, count=600):
    return (
        50_000
        + random.exponential(300, count)
        + (random.random(count) < 0.02) * random.exponential(9000, count)
    )


def coarse(random, count=600):
    """A counter of 24 MHz: two values in a regular beat, and a few interruptions."""
    beat = np.diff(np.floor(np.arange(count + 1) * 480.25 + random.random()))
    return beat + (random.random(count) < 0.003) * random.integers(20, 40, count)


def ticking(random, count=600):
    """The same warm-up and timer interrupt in every run, on a counter that moves in steps of 24."""
    shape = 9000 / (1 + np.arange(count)) + (np.arange(count) % 100 == 70) * 5000
    return 24 * np.round((48_000 + shape + random.normal(0, 12, count)) / 24)


@pytest.mark.parametrize(
    "machine", [fine, coarse, ticking, lambda random: fine(random, 12), lambda _: [24] * 500]
)
def test_honest_runs_on_one_kind_of_machine_do_not_match(machine):
    random = np.random.default_rng(1)
    assert not pairs(run_of(machine(random), wall_ns=10**7 + number) for number in range(400))


@pytest.mark.parametrize(
    "disguise",
    [
        lambda samples: samples,
        lambda samples: np.round(samples * 1.003),
        lambda samples: samples * 0.31,
        lambda samples: samples * 1000,
        lambda samples: samples * 0.9 + 777,
        lambda samples: samples[::-1],
        lambda samples: samples[:200] * 1.2,
    ],
)
def test_disguised_copies_match_their_source(disguise):
    random = np.random.default_rng(2)
    sources = [np.floor(fine(random)) for _ in range(30)]
    runs = [*map(run_of, sources), *(run_of(disguise(samples), wall_ns=2) for samples in sources)]
    assert pairs(runs) == {(number, number + 30) for number in range(30)}


def test_a_coarse_run_copied_whole_matches():
    assert pairs([run_of([24] * 500), run_of([24] * 500)]) == {(0, 1)}
