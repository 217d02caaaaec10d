"""A student's page of feedback. It holds no flag: those are for a person to weigh first."""

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from autograder.classroom.gradebook import Gradebook
from autograder.classroom.spreadsheets import number
from autograder.classroom.students import Student
from switchbook.present.page import render_page

TEMPLATE = Path(__file__).with_name("feedback.html")
LONGEST_NAME = 50


def feedback_names(book: Gradebook) -> dict[Student, str]:
    """File names that are safe anywhere, and differ even where case does not count."""
    names: dict[Student, str] = {}
    taken: set[str] = set()
    for student in book.results:
        stem = re.sub(r"\W+", "-", student.title)[:LONGEST_NAME].strip("-") or "student"
        choices = (stem if serial == 1 else f"{stem}-{serial}" for serial in count(1))
        names[student] = next(name for name in choices if name.casefold() not in taken)
        taken.add(names[student].casefold())
    return names


def feedback_page(book: Gradebook, student: Student, exercises: Sequence[str]) -> str:
    results = [book.results[student][name] for name in exercises]
    return render_page(TEMPLATE, book=book, student=student, results=results, number=number)
