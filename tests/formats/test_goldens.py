"""What format 1's release computed, and every later release must. The files are never remade."""

import json
import shutil
from pathlib import Path

import pytest
from autograder.readers.results import load_results

from tests.formats import observations

FILES = Path(__file__).with_name("version-1")
ASSIGNMENTS = sorted(file.stem for file in (FILES / "variants").iterdir())


def golden(name):
    return json.loads((FILES / name).read_bytes())


def test_every_assignment_is_pinned():
    assert len(ASSIGNMENTS) == 9


@pytest.mark.parametrize("name", ["reference", "edge-cases"])
def test_summaries_stay(name):
    found = observations.summaries(load_results(FILES / f"{name}.json"))
    assert observations.differences(found, golden(f"{name}.summaries.json")) == []


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_variants_stay(name):
    assert observations.variants(name) == list(golden(f"variants/{name}.json").values())


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_scores_stay(name):
    found = observations.scores(FILES / f"submissions/{name}.zip", FILES / "class/course.toml")
    assert found == golden(f"submissions/{name}.json")


def test_a_marked_class_keeps_its_marks(tmp_path, cli):
    term = shutil.copytree(FILES / "class", tmp_path / "class")
    graded = cli("grade", "--out", term / "graded", "--course", term / "course.toml")
    assert graded.returncode == 0, graded.stderr
    grades = observations.grades(term / "graded")
    for student, released in observations.grades(FILES / "class/graded").items():
        assert {column: grades[student][column] for column in released} == released
    assert {student: row["percent"] for student, row in grades.items() if row["percent"]} == {
        "ada": "100",
        "bo": "82.95",
        "cy": "76.7",
        "di": "22.73",
    }
