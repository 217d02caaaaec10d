import random

import pytest

from autograder.judging.judge import judge_bytes
from autograder.results.estimate import with_summaries
from autograder.results.record import Machine, Results, Run

COLUMNS = "quantity,value,unit,pinned,switches_per_op,counter_ghz,environment,working_set_kib"


@pytest.fixture(scope="session")
def judge():
    """Judges text as if it were a file."""
    return lambda text: judge_bytes(text if isinstance(text, bytes) else text.encode(), "input")


@pytest.fixture(scope="session")
def table(judge):
    """Judges rows, given in the order of COLUMNS and separated by ` / `."""
    return lambda rows: judge("\n".join([COLUMNS, *rows.split(" / ")]))


def made_up_loop(name, ns, batch, switches=0):
    spread = random.Random(name)
    samples = [round(2 * ns * batch * spread.uniform(1, 1.03)) for _ in range(3000)]  # at 2 GHz
    operations = len(samples) * (batch + 2)
    roles = ["timer", "partner"] if switches else ["timer"]
    count = switches * operations // 2
    return {
        "name": name,
        "batch": batch,
        "samples": samples,
        "warmup": 2 * len(samples),
        "operations": operations,
        "wall_ns": sum(samples) // 2 + 100 * len(samples),
        "placement": "one-cpu",
        "tasks": [{"role": role, "voluntary": count, "involuntary": 0, "cpus": [1]} for role in roles],
    }


@pytest.fixture
def made_up():
    """Made-up but consistent results, so that a test knows every number in them."""
    loops = [
        made_up_loop("syscall", 200, 250),
        made_up_loop("pipe_self", 600, 80),
        made_up_loop("round_trip", 4000, 20, switches=2),
    ]
    terms = {loop["name"]: {loop["name"]: 1} for loop in loops} | {
        "switch": {"round_trip": 0.5, "pipe_self": -1}
    }
    run = Run.model_validate(
        {
            "started": "2026-01-01T00:00:00Z",
            "cpu": 1,
            "counter": {"name": "rdtsc", "hz": 2e9, "step": 1},
            "span_ticks": 2_000_000_000,
            "wall_ns": 1_000_000_000,
            "loops": loops,
            "figures": [{"name": n, "quantity": n, "about": "made up", "terms": t} for n, t in terms.items()],
        }
    )
    machine = Machine(architecture="x86_64", cpu="Made-up CPU", cpus=2, kernel="6.1")
    return Results(machine=machine, runs={"pipe": with_summaries(run)})
