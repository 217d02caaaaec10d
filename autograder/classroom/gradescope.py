"""What runs on Gradescope: scores the one submission there, takes no timings, and writes results.json."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import Any

from autograder.classroom.attempts import Attempt, read_attempt
from autograder.classroom.flags import other_courses
from autograder.classroom.intake import find_files
from autograder.classroom.store import Upload
from autograder.errors import UserError
from autograder.exercises.course import COURSE_FILE, Course, load_course
from autograder.io.files import write_atomically
from autograder.io.text import without_controls

RESULTS = Path("results/results.json")


def without_score(reason: str) -> dict[str, Any]:
    """Gradescope needs a number, so the text says that this zero is no verdict."""
    output = (
        f"Not graded: {reason}\nThe 0 only stands in for a score. Hand in the ZIP from `switchbook submit`."
    )
    return {
        "score": 0,
        "output": without_controls(output),
        "output_format": "text",
        "extra_data": {"graded": False},
    }


def grade(folder: Path, course: Course | None, exercise: str | None) -> dict[str, Any]:
    attempts = [
        read_attempt(
            Upload(path=without_controls(found.path), problem=found.problem, downloads=[1]),
            partial(bytes, found.data),
            course,
        )
        for found in find_files(folder)
    ]
    readable = [attempt for attempt in attempts if attempt.score]
    fitting = [attempt for attempt in readable if exercise in (None, attempt.exercise)]
    names = ", ".join(sorted({attempt.exercise for attempt in readable}))
    if len({attempt.exercise for attempt in fitting}) == 1:
        return _results(max(fitting, key=lambda attempt: attempt.recency), course)
    if readable:
        return without_score(
            f"this is the place for {exercise or 'one assignment'}, and you handed in {names}."
        )
    return without_score(
        "\n".join(f"{one.upload.path}: {one.reason}" for one in attempts[:10]) or "there is no file."
    )


def _results(attempt: Attempt, course: Course | None) -> dict[str, Any]:
    assert attempt.score and attempt.manifest
    score, students = attempt.score, attempt.manifest.students
    flags = list(other_courses([attempt], course).values())
    # Gradescope's maximum is that of the revision which the course sets.
    usual, points = (course or Course()).exercise(attempt.exercise), score.points
    if usual.revision != score.exercise.revision:
        points = round(points * usual.available / (score.available or 1), 2)
        flags.append(
            f"this work is of revision {score.exercise.revision} and the course sets {usual.revision}, "
            f"so its score is scaled to {points:g} of {usual.available:g}"
        )
    lines = [score.headline, f"Started for: {', '.join(students) or 'nobody'}.", *score.notes]
    lines += [f"For your instructor to look at: {flag}." for flag in flags]
    tests: list[dict[str, Any]] = [
        {
            "number": str(number),
            "name": check.title,
            "score": check.points,
            "max_score": check.available,
            "status": "passed" if check.status == "passed" else "failed",
            "output": without_controls(check.message),
        }
        for number, check in enumerate(score.checks, 1)
    ]
    # The staff could not otherwise read them beside the rubric.
    lines += [
        f"\n{written.prompt}\n> {written.text or '(left blank)'}" for written in attempt.prose.explanations
    ]
    return {
        "score": points,
        "output": without_controls("\n".join(lines)),
        "output_format": "text",
        "test_output_format": "text",
        "tests": tests,
        "extra_data": {"graded": True, "students": students, "flags": flags},
    }


def main(root: Path, exercise: str | None) -> None:
    source = root / "source" / "course"
    try:
        results = grade(
            root / "submission", load_course(source) if (source / COURSE_FILE).exists() else None, exercise
        )
    except UserError as error:
        results = without_score(str(error))
    write_atomically(root / RESULTS, json.dumps(results, allow_nan=False))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2] or None)
