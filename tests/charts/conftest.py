"""Made-up results with known answers. A tick is a nanosecond."""

import pytest

from autograder.results.record import Results


def _loop(name, samples):
    samples = samples if isinstance(samples, list) else [samples] * 40
    return {
        "name": name,
        "batch": 1,
        "samples": samples,
        "warmup": 0,
        "operations": len(samples),
        "wall_ns": min(sum(samples), 2**62),
        "placement": "one-cpu",
        "tasks": [{"role": "timer", "voluntary": 0, "involuntary": 0, "cpus": [1]}],
    }


def _figure(name, **fields):
    return {"name": name, "quantity": "kernel_work", "about": name, "terms": {name: 1}, **fields}


@pytest.fixture(scope="session")
def made_up():
    """One experiment. `loops` gives samples by name; without `figures`, each loop is a figure."""

    def make(experiment, loops, figures=None, timeline=None, facts=None, **machine):
        figures = figures or {name: {} for name in loops}
        run = {
            "started": "2025-01-01T00:00:00Z",
            "cpu": 1,
            "counter": {"name": "made up", "hz": 1e9, "step": 1},
            "span_ticks": 10**9,
            "wall_ns": 10**9,
            "loops": [_loop(name, samples) for name, samples in loops.items()],
            "figures": [_figure(name, **fields) for name, fields in figures.items()],
            "facts": facts or {},
        }
        machine = {"architecture": "x86_64", "cpu": "Made-up CPU", "cpus": 2, "kernel": "6.1", **machine}
        return Results.model_validate({"machine": machine, "runs": {experiment: run}, "timeline": timeline})

    return make


@pytest.fixture(scope="session")
def cache_sweep(made_up):
    """A direct cost of 1 µs and one curve of total costs by size, with an L2 of 1 MiB unless told."""

    def make(totals, caches=({"level": 2, "kind": "unified", "kib": 1024},)):
        figures = {"direct": {"quantity": "switch"}}
        for kib in totals:
            point = {"curve": "total, chase", "x": kib, "unit": "KiB"}
            figures[f"at_{kib}"] = {"quantity": "switch_total", "point": point}
        loops = {"direct": 1000} | {f"at_{kib}": ns for kib, ns in totals.items()}
        return made_up("cache", loops, figures, caches=caches)

    return make


@pytest.fixture
def saved(tmp_path):
    def save(results, name="results.json"):
        (tmp_path / name).write_text(results.model_dump_json(), encoding="utf-8")
        return tmp_path / name

    return save
