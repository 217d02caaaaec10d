"""The programs run when built with another compiler or libc, and under the sanitizers."""

import os

import pytest

from autograder.results.catalogue import EXPERIMENTS
from switchbook.measuring.measure import measure
from switchbook.measuring.toolchain import find_toolchain

pytestmark = pytest.mark.usefixtures("full")

SANITIZERS = "-fsanitize=address,undefined -fno-sanitize-recover=all"


@pytest.mark.parametrize(
    ("cc", "flags"),
    [("clang", ""), ("musl-gcc", ""), ("gcc", SANITIZERS)],
    ids=["clang", "musl", "sanitizers"],
)
def test_every_experiment_runs(needs, monkeypatch, cc, flags):
    needs(cc)
    monkeypatch.setenv("CC", cc)
    monkeypatch.setenv("CFLAGS", flags)
    toolchain = find_toolchain()
    toolchain.build(*EXPERIMENTS)
    cpu = max(os.sched_getaffinity(0))
    runs = {name: measure(name, toolchain.command(name), cpu, seconds=0.02) for name in EXPERIMENTS}
    assert all(loop.error == loop.expected_error for run in runs.values() for loop in run.loops)
    assert (runs["user_switch"].figure("swapcontext").summary is None) == (cc == "musl-gcc")
