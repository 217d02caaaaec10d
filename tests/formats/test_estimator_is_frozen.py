"""The golden summaries notice a change to any number in estimator 1."""

import ast
import json
from functools import cache
from pathlib import Path

import pytest

from autograder.results import estimator_1
from autograder.results.estimate import ESTIMATORS
from autograder.results.loading import load_results
from tests.formats import observations

FILES = Path(__file__).with_name("version-1")
SOURCE = Path(estimator_1.__file__).read_bytes()


def numbers_in(tree):
    return [node for node in ast.walk(tree) if type(getattr(node, "value", None)) in (int, float)]


@cache
def pinned(name):
    return load_results(FILES / f"{name}.json"), json.loads((FILES / f"{name}.summaries.json").read_bytes())


def is_noticed(tree, monkeypatch):
    exec(compile(tree, "estimator_1", "exec"), changed := {})
    monkeypatch.setitem(ESTIMATORS, 1, changed["summarise"])
    try:
        return any(
            observations.differences(observations.summaries(results), summaries)
            for results, summaries in map(pinned, ["edge-cases", "reference"])
        )
    except (ArithmeticError, IndexError, ValueError):
        return True


def test_no_change_is_no_difference(monkeypatch):
    assert not is_noticed(ast.parse(SOURCE), monkeypatch)


@pytest.mark.parametrize("place", range(len(numbers_in(ast.parse(SOURCE)))))
def test_a_changed_number_is_noticed(monkeypatch, place):
    tree = ast.parse(SOURCE)
    number = numbers_in(tree)[place]
    number.value += 1 if isinstance(number.value, int) else 0.001
    assert is_noticed(tree, monkeypatch), f"line {number.lineno}: {number.value}"
