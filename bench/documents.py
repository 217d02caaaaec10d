"""How long the book and the slides take to build from the reference run."""

import tempfile
from collections.abc import Iterator

from autograder.io.locate import reference_run
from bench.processes import cost_of
from bench.table import Row, print_table

TARGET_SECONDS = {"book": 90, "slides": 30}


def seconds_to_build(command: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return cost_of(command, "--results", reference_run(), "--out", f"{folder}/{command}").seconds


def rows() -> Iterator[Row]:
    for command, target in TARGET_SECONDS.items():
        seconds = seconds_to_build(command)
        yield f"`switchbook {command}`", f"{seconds:.0f} s", f"{target} s", seconds <= target


if __name__ == "__main__":
    print_table(rows())
