"""switchbook.json: whose work on which assignment a folder or a ZIP holds."""

import json
from typing import Annotated, Final, Literal, TypeVar

from pydantic import Field, ValidationError

from autograder import __version__
from autograder.errors import UserError
from autograder.exercises import MANIFEST_FILE
from autograder.exercises.course import LONGEST_TEXT, Course
from autograder.exercises.library import NAME_PATTERN
from autograder.exercises.variant import variant_key
from autograder.io.text import decode, printable
from autograder.results.record import Model

LARGEST_TEAM: Final = 12
Text = Annotated[str, Field(max_length=LONGEST_TEXT)]
Stored = TypeVar("Stored", bound=Model)


class Manifest(Model):
    format: Literal["switchbook-submission"] = "switchbook-submission"
    version: Literal[1] = 1
    exercise: str = Field(pattern=NAME_PATTERN)
    students: list[Text] = Field(max_length=LARGEST_TEAM)
    """Empty for a self-learner."""
    course: Text
    seed: Text
    edition: Text = ""
    switchbook: Text = __version__
    """The release that started or packed the work, and so the version of its checks."""
    packed: Text | None = None
    """UTC, ISO 8601, by the student's own clock. Null in a working folder."""

    @classmethod
    def of(cls, exercise: str, students: list[str], course: Course) -> "Manifest":
        return cls(
            exercise=exercise, students=students, course=course.name, seed=course.seed, edition=course.edition
        )

    @classmethod
    def parse(cls, data: bytes, source: str) -> "Manifest":
        remedy = "Delete it and run `switchbook start` again, which keeps your other files."
        return parse_stored(cls, data, f"{source}: {MANIFEST_FILE}", remedy)

    def encode(self) -> bytes:
        return f"{self.model_dump_json(indent=2)}\n".encode()

    def variant_key(self) -> str:
        return variant_key(self.seed, self.students, self.exercise)

    def claimed_course(self) -> Course:
        """The built-in assignments, under the seed that the work says it was started with."""
        return Course(name=self.course, seed=self.seed, edition=self.edition)


def parse_stored(model: type[Stored], data: bytes, source: str, remedy: str) -> Stored:
    """Reads one of our own JSON files, which an editor may have saved again."""
    text = decode(data, source)
    try:
        return model.model_validate_json(text)
    except ValidationError as error:
        if _is_newer(text, model.model_fields["version"].default):
            raise UserError(f"{source} was written by a newer Switchbook. Upgrade this one.") from error
        first = error.errors()[0]
        problem = ": ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"]]))
        raise UserError(f"{source} is damaged ({printable(problem, 120)}). {remedy}") from error


def _is_newer(text: str, known: int) -> bool:
    try:
        return bool(json.loads(text)["version"] > known)
    except (ValueError, LookupError, TypeError, RecursionError):
        return False
