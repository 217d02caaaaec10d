"""Packs one assignment for handing in."""

import re
import zipfile
from datetime import datetime, timezone
from pathlib import Path

from autograder import __version__
from autograder.errors import UserError
from autograder.exercises import MANIFEST_FILE
from autograder.exercises.answers import ANSWERS_FILE
from autograder.exercises.library import student_files
from autograder.exercises.record import RECORD_FILE
from autograder.exercises.scoring import Score, score
from autograder.exercises.submission import Submission
from autograder.exercises.workbook import open_work
from autograder.io.files import write_atomically
from switchbook.student.feedback import print_score, say

CONTENTS = {
    MANIFEST_FILE: "your ids, the course, the assignment and the time",
    ANSWERS_FILE: "your answers",
    RECORD_FILE: "tests, samples, and your CPU and kernel (no user or host name)",
}


def submit(folder: Path, out: Path | None) -> None:
    if not folder.is_dir():
        raise UserError(f"{folder} is not a folder. Name an assignment's, such as work/exercises/02-clocks.")
    work, course = open_work(folder)
    wanted = [ANSWERS_FILE, RECORD_FILE, *student_files(course.exercise(work.manifest.exercise))]
    now = datetime.now(timezone.utc).isoformat(timespec="seconds")
    submission = Submission(
        work.manifest.model_copy(update={"packed": now, "switchbook": __version__}),
        {name: work.files[name] for name in wanted if name in work.files},
    )
    out = _destination(out or folder, submission)
    result = score(submission, course)
    print_score(result)
    write_atomically(out, submission.pack())

    print(f"\nPacked into {out}:")
    for name in [MANIFEST_FILE, *submission.files]:
        say(f"  {name:<16} {CONTENTS.get(name, 'your code')}")
    if left_out := sorted(work.files.keys() - submission.files.keys()):
        say(f"Left out, as no part of the assignment: {', '.join(left_out)}.")
    for warning in _warnings(result, submission):
        say(f"Warning: {warning}")


def _destination(out: Path, submission: Submission) -> Path:
    if out.is_dir():
        team = [re.sub(r"[^\w.-]+", "_", student)[:12] for student in submission.manifest.students[:3]]
        out = out / ("-".join([submission.manifest.exercise, *team]) + ".zip")
    if out.is_file() and out.stat().st_size and out.suffix.lower() != ".zip" and not zipfile.is_zipfile(out):
        raise UserError(
            f"{out} exists and is no ZIP, so it is left as it is. Give --out a name ending in .zip."
        )
    return out


def _warnings(result: Score, submission: Submission) -> list[str]:
    warnings = []
    explained = all(written.text for written in result.explanations)
    if not result.complete or not explained:
        why = "every check passes, but an explanation is blank" if result.complete else "see above"
        warnings.append(
            f"this work is unfinished ({why}). You can hand it in as it is, or finish and submit again."
        )
    if not submission.manifest.students:
        warnings.append(
            "the ZIP names no student. For a course, use `switchbook start NEW_DIR --student ID`."
        )
    return warnings
