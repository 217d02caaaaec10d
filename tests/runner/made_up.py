"""Made-up runs whose every sample is known. One tick is one nanosecond, and a batch is one operation."""

import random

from autograder.results.record import CYCLE_LOOP, SHARE_LOOP, Run

FREE, CROWDED = 1000, 1600  # what the probe takes


def loop(name, samples, **fields):
    return {
        "name": name,
        "batch": 1,
        "samples": [round(ticks) for ticks in samples],
        "warmup": 0,
        "operations": len(samples),
        "wall_ns": round(sum(samples)),
        "placement": "one-cpu",
        "tasks": [{"role": "timer", "voluntary": 0, "involuntary": 0, "cpus": [0]}],
        **fields,
    }


def figure(name, terms=None, statistic="floor", quantity="user_work"):
    terms = terms or {name: 1}
    return {"name": name, "quantity": quantity, "about": "made up", "terms": terms, "statistic": statistic}


def run_of(loops, figures=None, probes=None, passes=6, **fields):
    """One phase. Unless figures are given, each loop is a floor of its own."""
    rounds = len(loops[0]["samples"])
    core = [
        loop(CYCLE_LOOP, [500] * rounds, phase=None),
        loop(SHARE_LOOP, probes or [FREE] * rounds, phase=None),
    ]
    wall_ns = sum(one["wall_ns"] for one in loops + core)
    usual = {"started": "2026-01-01T00:00:00Z", "span_ticks": wall_ns, "wall_ns": wall_ns}
    return Run(
        cpu=0,
        counter={"name": "made up", "hz": 1e9, "step": 1},
        loops=loops + core,
        figures=figures or [figure(one["name"]) for one in loops],
        estimator=2,
        passes=[[rounds // passes]] * passes,
        **usual | fields,
    )


def around(levels, each=100, spread=0.01, seed=0):
    """So many samples at each level in turn, each a little above it."""
    dice = random.Random(seed)
    return [level * (1 + spread * dice.expovariate(1)) for level in levels for _ in range(each)]
