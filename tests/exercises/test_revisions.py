"""A made-up private assignment over a term: it is revised, and its class's folder is moved."""

import json
import shutil

import pytest

from autograder.classroom import gradescope
from autograder.errors import UserError
from autograder.exercises.course import load_course
from autograder.exercises.handout import handout_files
from autograder.exercises.scoring import score
from autograder.exercises.submission import Submission, read_submission
from autograder.exercises.variant import Dice
from switchbook.instructor.grading import Request, grade
from switchbook.student.starting import start_workbook
from tests.formats.observations import grades

CHECKS = """
from autograder.exercises.definition import Exercise

exercise = Exercise("Doubling", variant=lambda dice: {{"size": {dice}.between(1, 10**6)}})

@exercise.number("Twice", "What is twice {{{{ size }}}}?", unit="", points={points}, tolerance=0)
def twice(work):
    return 2 * work.variant["size"]
"""
FIRST, SECOND = CHECKS.format(dice="dice", points=2), CHECKS.format(dice='dice.named("size")', points=5)


class Term:
    def __init__(self, root):
        self.root, self.file = root, root / "course.toml"
        self.write({"checks.py": FIRST, "task.md": "First: {{ size }}", "notes.md": "Notes"})
        self.course()

    def write(self, files):
        for name, text in files.items():
            (path := self.root / "mine/doubling" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")

    def revise(self, checks=SECOND):
        self.write({"revision_2/checks.py": checks, "revision_2/task.md": "Second: {{ size }}"})

    def course(self, head="version = 2", tail=""):
        self.file.write_text(
            f'{head}\nprivate = "mine"\n[assignments]\ndoubling = 1\n{tail}', encoding="utf-8"
        )
        return load_course(self.file)

    def work(self, student):
        """Starts, answers from the task's text, and hands in."""
        start_workbook(self.root / student, [student], load_course(self.file), "x86_64")
        folder = self.root / student / "exercises/doubling"
        size = int((folder / "README.md").read_text(encoding="utf-8").split()[1])
        (folder / "answers.txt").write_text(f"twice: {2 * size}", encoding="utf-8")
        (self.root / "in").mkdir(exist_ok=True)
        (self.root / f"in/{student}.zip").write_bytes(read_submission(folder).pack())
        return folder


@pytest.fixture
def term(tmp_path):
    return Term(tmp_path / "term")


def test_a_named_throw_moves_no_other():
    alone, after_another = Dice("key"), Dice("key")
    after_another.named("new").between(0, 10**9), after_another.between(0, 9)
    assert alone.named("size").between(0, 10**9) == after_another.named("size").between(0, 10**9)
    assert alone.named("size").between(0, 10**9) != alone.named("new").between(0, 10**9)


def test_a_later_revision_must_name_its_throws(term):
    term.revise(FIRST)
    with pytest.raises(UserError, match=r"revision_2/checks.py: .* must name each throw"):
        term.work("ada")


def test_a_later_revision_cannot_change_an_earlier_one(term):
    term.revise("from .. import exercise")
    with pytest.raises(UserError, match="Make a new Exercise"):
        term.work("ada")


@pytest.mark.parametrize(
    ("head", "tail", "revision"),
    [
        ("version = 2", "", 2),
        ("version = 2", "[revisions]\ndoubling = 1", 1),
        ("version = 1", "", 1),
        ("", "", 1),
        ("", "[revisions]\ndoubling = 2", 2),
    ],
)
def test_the_course_decides_what_new_work_gets_and_its_handout_agrees(term, head, tail, revision):
    term.revise()
    files = handout_files(term.course(head, tail))
    assert ("private/doubling/revision_2/checks.py" in files) == (revision == 2)
    folder = term.work("ada")
    manifest = json.loads((folder / "switchbook.json").read_bytes())
    assert (manifest["revision"], manifest["version"]) == (revision, revision)
    assert (folder / "README.md").read_text(encoding="utf-8").startswith(["First", "Second"][revision - 1])
    assert (folder / "notes.md").exists()
    assert load_course(term.root / "ada/course").pinned("doubling") == revision


def test_begun_work_keeps_its_revision(term, cli):
    folder = term.work("ada")
    term.revise()
    term.course(tail="[revisions]\ndoubling = 2")
    (folder / "README.md").unlink()
    assert "stays at revision 1" in cli("start", term.root / "ada", "--course", term.file).stdout
    assert (folder / "README.md").read_text(encoding="utf-8").startswith("First")
    assert "2 of 2 points" in cli("check", folder).stdout
    folder.rename(folder.with_name("doubling.old"))
    assert "stays" not in cli("start", term.root / "ada", "--course", term.file).stdout
    assert read_submission(folder).manifest.revision == 2


def test_a_misnamed_revision_is_mentioned_and_not_handed_out(term, cli):
    term.write({"revision-2/checks.py": SECOND})
    assert not [name for name in handout_files(term.course()) if "revision" in name]
    assert "not revision-2" in cli("rehearse", "--course", term.file).stdout


def test_gradescope_scales_work_of_another_revision_and_says_so(term):
    term.work("ada")
    term.revise()
    results = gradescope.grade(term.root / "in", term.course(), "doubling")
    assert results["score"] == 5 and "revision 1" in results["extra_data"]["flags"][0]


def test_a_class_scores_each_by_its_own_revision_and_flags_the_odd_one(term):
    term.work("ada"), term.work("bo")
    term.revise()
    term.work("cy")
    grade(Request(term.root / "in", term.root / "out", course=term.file))
    rows = {
        name: (row["score"], row["percent"], row["flags"]) for name, row in grades(term.root / "out").items()
    }
    assert rows == {"ada": ("2", "100", ""), "bo": ("2", "100", ""), "cy": ("5", "100", "other-revision")}


def test_a_revision_that_is_not_here_is_not_scored_as_another(term):
    term.revise()
    work = read_submission(term.work("ada"))
    shutil.rmtree(term.root / "mine/doubling/revision_2")
    with pytest.raises(UserError, match="no revision 2"):
        score(work, load_course(term.file))


def test_a_record_counts_only_for_its_own_revision(submission):
    record = submission.record.model_copy(update={"revision": 2}).model_dump_json()
    assert json.loads(record)["version"] == 2
    result = score(Submission(submission.manifest, {**submission.files, "record.json": record.encode()}))
    assert {check.diagnosis for check in result.checks} == {"other-variant"}


@pytest.mark.parametrize("along", ["with its course", "alone", "beside another course"])
def test_a_moved_class_goes_on_working(term, tmp_path, capsys, along):
    term.work("ada")
    grade(Request(term.root / "in", term.root / "out", course=term.file))
    before = grades(term.root / "out")
    assert str(tmp_path) not in (term.root / "out/store/class.json").read_text(encoding="utf-8")

    moved = term.root.rename(tmp_path / "moved")
    if along != "with its course":
        shutil.rmtree(moved / "mine")
        (moved / "course.toml").unlink()
    if along == "beside another course":
        (moved / "course.toml").write_text('seed = "another"', encoding="utf-8")
    capsys.readouterr()
    grade(Request(None, moved / "out"))
    assert grades(moved / "out") == before
    assert ("the copy in" in capsys.readouterr().out) == (along != "with its course")
