import shutil

import pytest

from autograder.exercises.course import Course
from autograder.exercises.submission import read_submission
from switchbook.instructor.solutions import model_answers, solution_files

EXERCISE = "04-pid-cache"


@pytest.fixture(scope="session")
def solved_once(cli, toolchain, tmp_path_factory):
    """One assignment, worked through the commands in a folder with an awkward name."""
    root = tmp_path_factory.mktemp("solved") / "Übung für zwei"
    assert cli("start", root, "--student", "Zoë", "--student", "s2").returncode == 0
    folder = root / "exercises" / EXERCISE
    exercise = Course().exercise(EXERCISE)
    (folder / "id_cache.c").write_text(
        solution_files(exercise, toolchain.arch)["id_cache.c"], encoding="utf-8"
    )
    ran = cli("run", folder)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    work = read_submission(folder)
    answers = model_answers(exercise, work.manifest.variant_key(), work.record)
    (folder / "answers.txt").write_text(answers, encoding="utf-8")
    return folder


@pytest.fixture
def solved(solved_once, tmp_path):
    """A copy that the test may change."""
    return shutil.copytree(solved_once, tmp_path / "my work")


@pytest.fixture
def submission(solved_once):
    return read_submission(solved_once)
