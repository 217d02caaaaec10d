"""Joins the passes of one experiment into one run."""

from collections.abc import Sequence
from statistics import median, median_low

from autograder.results.record import Counter, Loop, Run, Task


def can_join(first: Run, later: Run) -> bool:
    """False if the program declared other loops the second time, as when a permission has changed."""

    def plan(run: Run) -> object:
        return [(loop.name, loop.batch, len(loop.tasks)) for loop in run.loops]

    return plan(first) == plan(later)


def joined(passes: Sequence[Run]) -> Run:
    """Samples follow one another and counts add up. The figures and facts are those of the first."""
    counter = Counter(
        name=passes[0].counter.name,
        hz=median(run.counter.hz for run in passes),
        step=median_low(run.counter.step for run in passes),
    )
    return passes[0].model_copy(
        update={
            "counter": counter,
            "span_ticks": sum(run.span_ticks for run in passes),
            "wall_ns": sum(run.wall_ns for run in passes),
            "pause_ns": max(run.pause_ns for run in passes),
            "passes": [rounds for run in passes for rounds in run.passes],
            "loops": [_loop(parts) for parts in zip(*(run.loops for run in passes), strict=True)],
        }
    )


def _loop(parts: Sequence[Loop]) -> Loop:
    totals = ("warmup", "operations", "wall_ns", "failed_calls")
    errors = [part.error for part in parts if part.error is not None]
    return parts[0].model_copy(
        update={
            **{name: sum(getattr(part, name) for part in parts) for name in totals},
            "samples": [ticks for part in parts for ticks in part.samples],
            # An error that was not declared must not hide behind one that was.
            "error": min(errors, key=lambda error: error == parts[0].expected_error, default=None),
            "tasks": [_task(same) for same in zip(*(part.tasks for part in parts), strict=True)],
        }
    )


def _task(parts: Sequence[Task]) -> Task:
    def total(counts: list[int | None]) -> int | None:
        return None if None in counts else sum(count or 0 for count in counts)

    return Task(
        role=parts[0].role,
        voluntary=total([part.voluntary for part in parts]),
        involuntary=total([part.involuntary for part in parts]),
        cpus=sorted({cpu for part in parts for cpu in part.cpus}),
    )
