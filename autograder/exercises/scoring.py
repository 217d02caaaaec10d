"""The one function that scores work, behind `switchbook check`, pytest and `switchbook grade`."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from autograder.errors import UserError
from autograder.exercises.answers import ANSWERS_FILE, Answers, place, read_answers
from autograder.exercises.course import Course
from autograder.exercises.definition import Check, Exercise, Scored
from autograder.exercises.library import student_files
from autograder.exercises.questions import Explanation, NumberQuestion, Prediction
from autograder.exercises.record import Fault, Record, source_hash
from autograder.exercises.submission import Submission
from autograder.exercises.templates import fill_in
from autograder.exercises.variant import Variant, variant_key
from autograder.exercises.work import Blocked, Miss, Work


@dataclass(frozen=True)
class CheckResult:
    key: str
    title: str
    available: float
    status: Literal["passed", "failed", "blocked"]  # a blocked check waits for something else
    diagnosis: str | None = None
    message: str = ""
    blank: bool = False  # a question whose line is there, without an answer

    @property
    def points(self) -> float:
        return self.available if self.status == "passed" else 0


@dataclass(frozen=True)
class Written:
    """Prose for a person to read. A prediction has no marks."""

    key: str
    prompt: str
    text: str
    marks: float


@dataclass(frozen=True)
class Score:
    exercise: Exercise
    checks: list[CheckResult]
    explanations: list[Written]
    predictions: list[Written]
    notes: list[str]  # cost no points by themselves
    record: Record | None  # the run that was scored, unless it is missing, stale or another variant's

    @property
    def points(self) -> float:
        return sum(check.points for check in self.checks)

    @property
    def available(self) -> float:
        return self.exercise.available

    @property
    def complete(self) -> bool:
        return all(check.status == "passed" for check in self.checks)

    @property
    def headline(self) -> str:
        marks = self.exercise.marks
        by_hand = f"; the explanations are marked by hand, for up to {marks:g} more" if marks else ""
        return f"{self.exercise.name}: {self.points:g} of {self.available:g} points{by_hand}."


class _Blank(Miss):
    pass


def score(submission: Submission, course: Course | None = None) -> Score:
    """Runs the course's checks on the submission's data. Without a course, takes the seed that it names.

    Unfinished or damaged work gets a score with the reasons.
    Only an unknown assignment or revision raises UserError.
    """
    manifest = submission.manifest
    course = course or manifest.claimed_course()
    exercise = course.exercise(manifest.exercise, manifest.revision)
    key = variant_key(course.seed, manifest.students, exercise.name)
    variant = exercise.variant_for(key)
    answers = _answers(submission, exercise)
    recorded = _usable_record(submission, exercise, key)
    checks, notes = _check_all(exercise, variant, recorded, answers), list(answers.typos)

    # Running again moves every figure a little, which must not undo answers that were right.
    for earlier in recorded.earlier if isinstance(recorded, Record) else []:
        same_work = isinstance(recorded, Record) and earlier.source_hash == recorded.source_hash
        if (
            same_work
            and (earlier.variant_key, earlier.revision) == (key, exercise.revision)
            and any(check.status != "passed" for check in checks)
        ):
            others = _check_all(exercise, variant, earlier, answers)
            if sum(check.points for check in others) > sum(check.points for check in checks):
                checks, recorded = others, earlier
                notes = [*answers.typos, "Scored on an earlier run of the same code, which earns more."]

    def written(question: Prediction | Explanation, marks: float) -> Written:
        answer = answers.given.get(question.key)
        prompt = " ".join(fill_in(question.prompt, variant, exercise.name).split())
        return Written(question.key, prompt, answer.text if answer else "", marks)

    return Score(
        exercise,
        checks,
        explanations=[written(item, item.marks) for item in exercise.items if isinstance(item, Explanation)],
        predictions=[written(item, 0) for item in exercise.items if isinstance(item, Prediction)],
        notes=notes,
        record=recorded if isinstance(recorded, Record) else None,
    )


def _answers(submission: Submission, exercise: Exercise) -> Answers:
    prose = [item.key for item in exercise.questions if isinstance(item, Prediction | Explanation)]
    if ANSWERS_FILE not in submission.files:
        return Answers(
            unread=f"There is no {ANSWERS_FILE}. If your editor saved it under another name, such as "
            f"{ANSWERS_FILE}.txt, rename it. `switchbook start DIR` brings back a blank one."
        )
    try:
        return read_answers(submission.text(ANSWERS_FILE), [item.key for item in exercise.questions], prose)
    except UserError as error:
        return Answers(typos=[str(error)], unread=f"{ANSWERS_FILE} cannot be read: see below.")


def _usable_record(submission: Submission, exercise: Exercise, key: str) -> Record | Fault:
    again = "Run `switchbook run` on the folder"
    try:
        record = submission.record
        if record is None:
            return Fault(diagnosis="not-run", message=f"Nothing has been recorded yet. {again}.")
        sources = submission.sources(student_files(exercise, record.machine.architecture))
    except UserError as error:
        return Fault(diagnosis="unreadable", message=str(error))
    if (record.variant_key, record.revision) != (key, exercise.revision):
        message = (
            f"The record was made for other students, or another seed, assignment or revision. {again} again."
        )
        return Fault(diagnosis="other-variant", message=message)
    if record.source_hash != source_hash(sources):
        return Fault(
            diagnosis="stale", message=f"The results are stale: the code has changed since. {again} again."
        )
    return record


def _check_all(
    exercise: Exercise, variant: Variant, recorded: Record | Fault, answers: Answers
) -> list[CheckResult]:
    work = Work(variant, recorded, exercise.formulas)
    typed = _typed_numbers(exercise, answers)
    return [_check(item, work, answers, typed) for item in exercise.scored]


def _typed_numbers(exercise: Exercise, answers: Answers) -> list[dict[str, float]]:
    """The student's numbers, with the comma of `1,234` read first one way and then the other."""
    readings: list[dict[str, float]] = [{}, {}]
    for question in exercise.questions:
        if isinstance(question, NumberQuestion) and question.key in answers.given:
            with suppress(Miss):
                amounts = question.amounts(answers.given[question.key])
                readings[0][question.key], readings[1][question.key] = amounts[0].value, amounts[-1].value
    return readings


def _check(item: Scored, work: Work, answers: Answers, typed: Sequence[Mapping[str, float]]) -> CheckResult:
    try:
        _apply(item, work, answers, typed)
    except Miss as miss:
        status: Literal["failed", "blocked"] = "blocked" if isinstance(miss, Blocked) else "failed"
        return CheckResult(
            item.key, item.title, item.points, status, miss.diagnosis, miss.message, isinstance(miss, _Blank)
        )
    except Exception as error:  # An edited record can upset a check in any way, and must not stop a class.
        message = (
            f"The check could not use this record ({type(error).__name__}: {error}). "
            "Run `switchbook run` on the folder again, and tell the instructor if that does not help."
        )
        return CheckResult(item.key, item.title, item.points, "failed", "check-error", message)
    return CheckResult(item.key, item.title, item.points, "passed")


def _apply(item: Scored, work: Work, answers: Answers, typed: Sequence[Mapping[str, float]]) -> None:
    if isinstance(item, Check):
        return item.rule(work)
    if answers.unread:
        raise Miss("unanswered", answers.unread)
    answer = answers.given.get(item.key)
    if answer is None:
        raise Miss(
            "unanswered", f"{ANSWERS_FILE} has no line for this answer. Add one that starts `{item.key}:`"
        )
    if not answer.text:
        raise _Blank("unanswered", f"{place(answer.line)}: not answered yet.")
    return item.mark(work, answer, typed) if isinstance(item, NumberQuestion) else item.mark(work, answer)
