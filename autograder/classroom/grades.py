"""A student's result in each assignment: the attempt that counts, its score, and the marks of people."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum

from autograder.classroom.attempts import Attempt
from autograder.classroom.lms_files import LmsTable
from autograder.classroom.marks import OVERRIDE, Decision, Item, Marks, slot
from autograder.classroom.store import Held, State, short_hash
from autograder.classroom.students import Student
from autograder.exercises.definition import Exercise


class Status(str, Enum):
    """Most pressing first."""

    UNREADABLE = "unreadable"
    PENDING = "pending"
    MISSING = "missing"
    GRADED = "graded"


@dataclass(slots=True)
class Result:
    student: Student
    exercise: str
    attempt: Attempt | None
    out_of: float
    late: str = ""
    answers: list[tuple[Item, Decision]] = field(default_factory=list)
    override: tuple[Item, Decision] | None = None
    total: float | None = None  # None until everything is decided; never a zero that stands for that

    @property
    def marked(self) -> list[float]:
        return [made.points for _, made in self.answers if made.points is not None and not made.outdated]

    @property
    def overridden(self) -> bool:
        return self.override is not None and self.override[1].points is not None

    @property
    def status(self) -> Status:
        if self.total is not None and (self.attempt or self.overridden):
            return Status.GRADED
        if not self.attempt:
            return Status.MISSING
        return Status.PENDING if self.attempt.score else Status.UNREADABLE

    @property
    def share(self) -> float | None:
        return None if self.total is None else self.total / self.out_of if self.out_of else 1

    @property
    def items(self) -> list[tuple[Item, Decision]]:
        return [*self.answers, *filter(None, [self.override])]


@dataclass
class Grader:
    exercises: Mapping[str, Exercise]  # those that the class has handed in
    due: set[str]  # those in which a student without work is missing
    marks: Marks
    tables: Sequence[LmsTable]
    foreign: set[Attempt]
    options: State
    scratch: object = None  # unused, but released programs may pass it

    def results(self, student: Student) -> dict[str, Result]:
        sent = {attempt.exercise for attempt in student.attempts}
        strays = sent - self.exercises.keys()
        results = {
            name: self._result(student, name, exercise)
            for name, exercise in self.exercises.items()
            if name in self.due or name in sent
        }
        return results | {
            name: Result(student, name, self._counted(student, name), 0) for name in sorted(strays)
        }

    def _counted(self, student: Student, name: str) -> Attempt | None:
        """The latest that can be read. Nobody else's file replaces a student's own."""
        attempts = [attempt for attempt in student.attempts if attempt.exercise == name]
        return max(
            attempts,
            key=lambda one: (
                bool(one.score),
                one not in self.foreign,
                not one.sent_for,
                one in student.own,
                one.recency,
            ),
            default=None,
        )

    def _result(self, student: Student, name: str, exercise: Exercise) -> Result:
        attempt = self._counted(student, name)
        score = attempt and attempt.score
        exercise = score.exercise if score else exercise  # of the work's own revision
        out_of = exercise.available + (0 if self.options.automatic_only else exercise.marks)
        result = Result(student, name, attempt, out_of, self._late(student, attempt))
        if attempt and score and not self.options.automatic_only:
            # Filed under the team and the text, so partners share a mark and an unchanged answer keeps it.
            owner = " ".join(sorted(attempt.team)) or student.handles[0]
            for written in attempt.prose.explanations:
                slots, version = (
                    (slot(name, owner, written.key),),
                    short_hash(*written.text.split(), *_later(exercise), digits=8),
                )
                text = Held(_unwrapped(written.text) or "(left blank)")
                item = Item(
                    slots, version, name, student.title, written.key, written.prompt, text, written.marks
                )
                if written.marks:
                    result.answers.append((item, self.marks.decide(item)))
        item = _override_item(result, exercise)
        result.override = item, (decided := self.marks.decide(item))
        if decided.points is not None or decided.problem:
            result.total = decided.points
        elif score and len(result.marked) == len(result.answers):
            result.total = score.points + sum(result.marked)
        elif not attempt and self.options.missing_as_zero and not _may_have_sent(student, name):
            result.total = 0
        return result

    def _late(self, student: Student, attempt: Attempt | None) -> str:
        """Canvas says so in the file's name, and Moodle in the worksheet's row of whoever sent it."""
        sender = attempt and attempt.upload.sender
        if not attempt or not sender:
            return ""
        accounts = student.accounts if attempt in student.own else [sender.account]
        rows = [
            table.members[account].late
            for table in self.tables
            for account in accounts
            if attempt.exercise in table.file.exercises and account in table.members
        ]
        return "late" if sender.late else next(iter(rows), "")


def _may_have_sent(student: Student, name: str) -> bool:
    """Whether a file that lies unread, or holds other work, may have been meant for this assignment."""
    return any(not one.exercise or one.sent_for == name for one in student.attempts)


def _unwrapped(prose: str) -> str:
    """Without the line breaks that only an editor's width made. Paragraphs, lists and code keep theirs."""
    return re.sub(r"(?<=[^\n]{60})\n(?=[^\W\d])", " ", prose)


def _later(exercise: Exercise) -> list[int]:
    """Sets a mark for a later revision apart, whose question or maximum may differ."""
    return [exercise.revision] if exercise.revision > 1 else []


def _override_item(result: Result, exercise: Exercise) -> Item:
    attempt, name = result.attempt, result.exercise
    if attempt and attempt.score:
        state = f"The checks give {attempt.score.points:g} of {attempt.score.available:g}."
    else:
        state = f"Unreadable: {attempt.reason}" if attempt else "Nothing was handed in."
    return Item(
        tuple(slot(name, handle, OVERRIDE) for handle in result.student.handles),
        short_hash(attempt and attempt.upload.digest, *_later(exercise), digits=8),
        name,
        result.student.title,
        OVERRIDE,
        "Optional: points here replace the whole total.",
        Held(f"{state} Late: {result.late}." if result.late else state),
        result.out_of,
    )


def weighted_share(results: Iterable[Result], weights: Mapping[str, float]) -> float | None:
    """None while any result that counts is undecided. If none has a weight, they count alike."""
    results = list(results)
    counting = [(weights[result.exercise], result) for result in results if weights.get(result.exercise)]
    counting = counting or [(1, result) for result in results]
    shares = [(weight, result.share) for weight, result in counting if result.share is not None]
    if not shares or len(shares) < len(counting):
        return None
    return sum(weight * share for weight, share in shares) / sum(weight for weight, _ in shares)
