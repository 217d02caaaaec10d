"""What format 1's release computed, and every later release must. The files are never remade."""

import json
import shutil
from pathlib import Path

import pytest
from autograder.readers.results import load_results

from autograder.errors import UserError
from autograder.exercises.course import Course, load_course
from autograder.exercises.definition import revision_folder
from autograder.exercises.library import built_in_folders, newest_revision
from autograder.results.estimate import ESTIMATORS
from switchbook.instructor.grading import Request, grade
from tests.formats import observations

FILES = Path(__file__).with_name("version-1")
ASSIGNMENTS = sorted(file.stem for file in (FILES / "variants").iterdir())
NOTHING_TO_EARN = "from autograder.exercises.definition import Exercise\nexercise = Exercise('Made up')"


@pytest.fixture(autouse=True, params=["as shipped", "with later ones"])
def later_estimators_and_revisions(request, monkeypatch, tmp_path_factory):
    """Adding those must change no golden result."""
    if request.param == "as shipped":
        return
    monkeypatch.setitem(ESTIMATORS, max(ESTIMATORS) + 1, lambda run, figure: None)
    root = tmp_path_factory.getbasetemp() / "revised"
    for name, folder in list(built_in_folders().items()):
        if not (root / name).exists():
            later = revision_folder(shutil.copytree(folder, root / name), newest_revision(folder) + 1)
            later.mkdir()
            (later / "checks.py").write_text(NOTHING_TO_EARN, encoding="utf-8")
        monkeypatch.setitem(built_in_folders(), name, root / name)
        assert Course().exercise(name).available == 0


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
    course = load_course(FILES / "class/course.toml")
    assert observations.variants(name, course) == list(golden(f"variants/{name}.json").values())
    assert observations.digest_of_variants(name, course) == golden("variants.digests.json")[name]


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_scores_stay(name):
    found = observations.scores(FILES / f"submissions/{name}.zip", FILES / "class/course.toml")
    assert found == golden(f"submissions/{name}.json")


def test_a_moved_class_does_not_take_another_courses_file(tmp_path):
    term = shutil.copytree(FILES / "class", tmp_path / "class")
    (term / "course.toml").write_text('seed = "another"', encoding="utf-8")
    with pytest.raises(UserError, match="which is gone"):
        grade(Request(None, term / "graded"))


def test_a_marked_class_keeps_its_marks(tmp_path):
    """Its store names a course file that is no longer there."""
    term = shutil.copytree(FILES / "class", tmp_path / "class")
    grade(Request(None, term / "graded"))
    grades = observations.grades(term / "graded")
    for student, released in observations.grades(FILES / "class/graded").items():
        assert {column: grades[student][column] for column in released} == released
    assert {student: row["percent"] for student, row in grades.items() if row["percent"]} == {
        "ada": "100",
        "bo": "82.95",
        "cy": "76.7",
        "di": "22.73",
    }
