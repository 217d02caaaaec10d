"""Real files of format version 1. Every later release must open them whole: never remake or edit them."""

import json
from pathlib import Path

from autograder.course import load_course
from autograder.finding import Verdict
from autograder.judge import judge_results
from autograder.readers.results import load_results

from autograder.exercises.scoring import score
from autograder.exercises.submission import read_submission

FILES = Path(__file__).with_name("version-1")


def test_results_open_whole():
    stored = json.loads((FILES / "results.json").read_bytes())
    opened = load_results(FILES / "results.json").model_dump(mode="json", exclude_unset=True)
    assert opened == stored


def test_results_still_agree_with_their_samples():
    """Stored summaries are recomputed when judged, so the estimator is part of the format."""
    results = load_results(FILES / "results.json")
    assert {figure.statistic for run in results.runs.values() for figure in run.figures} == {
        "floor",
        "median",
        "mean",
    }
    findings = judge_results(results)
    assert len(findings) == sum(len(run.figures) for run in results.runs.values())
    assert [finding.message for finding in findings if finding.verdict is Verdict.IMPLAUSIBLE] == []


def test_course_opens_whole():
    course = load_course(FILES / "course.toml")
    assert (course.name, course.seed, course.edition) == ("Operating Systems", "autumn", "first")
    assert course.weights == {"01-first-syscall": 1, "06-ping-pong": 2.5}


def test_submission_keeps_its_variant_and_its_score():
    submission = read_submission(FILES / "submission.zip")
    assert list(submission.manifest.students) == ["s1", "s2"]
    result = score(submission, load_course(FILES / "course.toml"))
    assert (result.points, result.available) == (18, 18)
    assert result.explanations
    assert all(written.text for written in result.explanations)
