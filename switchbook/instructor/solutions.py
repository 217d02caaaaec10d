"""Applies an assignment's solution, and the wrong solutions of solution/wrong.toml."""

from collections.abc import Mapping
from pathlib import Path

import tomli
from pydantic import BaseModel, ConfigDict

from autograder.errors import UserError
from autograder.exercises.answers import ANSWERS_FILE
from autograder.exercises.definition import Exercise
from autograder.exercises.handout import SECRET_FOLDER
from autograder.exercises.library import source_files, student_files
from autograder.exercises.record import Fault, Record
from autograder.exercises.templates import fill_in
from autograder.exercises.work import SHOWN_DIGITS, Work
from autograder.io.files import MIB, read_limited
from autograder.io.text import decode
from autograder.io.versioned import load


class WrongSolution(BaseModel):
    """The solution with one realistic mistake, and what the feedback must then say."""

    model_config = ConfigDict(extra="forbid")

    name: str
    file: str  # a source file or answers.txt; one that this architecture lacks is passed over
    replace: list[tuple[str, str]]
    diagnosis: str
    says: str = ""
    architecture: str | None = None
    needs_counts: bool = False  # is noticed only where calls and switches can be counted
    only_if: str = "true"  # a Jinja expression over the figures, for a mistake that some machines hide

    def applies_to(self, exercise: Exercise, architecture: str) -> bool:
        present = [ANSWERS_FILE, *student_files(exercise, architecture)]
        return self.file in present and self.architecture in (None, architecture)

    def is_named_by(self, diagnosis: str | None, message: str) -> bool:
        return diagnosis == self.diagnosis and self.says in message

    def spoil(self, files: Mapping[str, str]) -> dict[str, str]:
        text = files[self.file]
        for old, new in self.replace:
            if old not in text:
                raise UserError(f"wrong solution '{self.name}': the solution's {self.file} has no {old!r}.")
            text = text.replace(old, new)
        return {**files, self.file: text}


def _read(path: Path) -> str:
    return decode(read_limited(path, MIB), str(path))


def solution_files(exercise: Exercise, architecture: str) -> dict[str, str]:
    """The source, and answers.txt as a template for `fill_in_answers`."""
    folder = exercise.part(SECRET_FOLDER)
    if not folder.is_dir():
        raise UserError(
            f"{exercise.name} has no solution here. The built-in ones are in the repository only."
        )
    paths = source_files(exercise, "starter", architecture) | source_files(
        exercise, SECRET_FOLDER, architecture
    )
    return {name: _read(path) for name, path in {**paths, ANSWERS_FILE: folder / ANSWERS_FILE}.items()}


def wrong_solutions(exercise: Exercise) -> list[WrongSolution]:
    path = exercise.part(SECRET_FOLDER) / "wrong.toml"
    try:
        entries = tomli.loads(_read(path)).get("wrong", []) if path.exists() else []
        return [
            load(WrongSolution, entry, str(path), "See docs/writing-assignments.md.") for entry in entries
        ]
    except tomli.TOMLDecodeError as error:
        raise UserError(f"{path}: {error}") from error


def fill_in_answers(template: str, exercise: Exercise, key: str, record: Record | None) -> str:
    """Works the answers out as a student would, from the figures as `switchbook run` prints them."""
    variant = exercise.variant_for(key)
    recorded = record or Fault(diagnosis="not-run", message="Nothing has been recorded.")
    work = Work(variant, recorded, {}, digits=SHOWN_DIGITS)
    figures = {"work": work, "ns": work.ns, "calls": work.calls, "switches": work.switches, "seen": work.seen}
    return fill_in(template, variant | figures, f"{exercise.name}/{SECRET_FOLDER}/{ANSWERS_FILE}")


def model_answers(exercise: Exercise, key: str, record: Record | None) -> str:
    return fill_in_answers(_read(exercise.part(SECRET_FOLDER) / ANSWERS_FILE), exercise, key, record)
