"""Figures and outputs that other people published. Skipped where those files are absent."""

import csv

import pytest

from autograder.errors import UserError
from autograder.judging.finding import Verdict
from autograder.judging.judge import judge_file


def expectations(folder):
    with (folder / "expected.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert rows
    return rows


def test_published_figures_are_accepted(shared):
    verdicts = [found.verdict for found in judge_file(shared / "cases/published.csv")]
    assert "implausible" not in verdicts and verdicts.count("plausible") >= 0.9 * len(verdicts)


def test_published_mistakes_are_diagnosed(shared):
    for case in expectations(folder := shared / "cases/mistakes"):
        [found] = [f for f in judge_file(folder / case["file"]) if f.quantity == case["quantity"]]
        assert found.verdict.severity >= Verdict(case["least_verdict"]).severity, case
        assert case["diagnosis"] in found.diagnoses[:2], case


def test_published_outputs_give_their_values(shared):
    for case in expectations(folder := shared / "cases/tool-outputs"):
        if case["quantity"]:
            [found] = [f for f in judge_file(folder / case["file"]) if f.quantity == case["quantity"]]
            assert (found.value, found.unit) == (
                float(case["value"]) if case["value"] else None,
                case["unit"],
            )


def test_published_outputs_that_lack_something_say_so(shared):
    folder = shared / "cases/tool-outputs"
    assert "vDSO" in judge_file(folder / "strace-c-comma-hpet.txt")[0].message
    with pytest.raises(UserError, match="no count of context switches"):
        judge_file(folder / "stat-csv-comma-collision.txt")
