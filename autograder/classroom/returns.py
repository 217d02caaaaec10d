"""Fills in the instructor's worksheet or gradebook from the class's results."""

from collections import defaultdict
from dataclasses import replace

from autograder.classroom.flags import some
from autograder.classroom.gradebook import Gradebook
from autograder.classroom.grades import Result, Status, weighted_share
from autograder.classroom.lms import canvas
from autograder.classroom.lms.names import Account
from autograder.classroom.lms.tables import Filled
from autograder.classroom.lms_files import LmsTable
from autograder.classroom.spreadsheets import number
from autograder.classroom.students import Student

_WHY_EMPTY = {
    Status.PENDING: "waiting for marks (--automatic-only grades without them)",
    Status.UNREADABLE: "with nothing readable (an override gives a grade)",
    Status.MISSING: "with nothing handed in (--missing-as-zero enters 0)",
}


def fill(table: LmsTable, book: Gradebook) -> Filled:
    shares: dict[Account, float] = {}
    comments: dict[Account, str] = {}
    left_out: defaultdict[str, list[str]] = defaultdict(list)
    for student, row in book.results.items():
        results = [row[name] for name in table.file.exercises]
        accounts = [account for account in student.accounts if account in table.members]
        share = weighted_share(results, book.weights)
        if accounts and share is not None:
            shares |= dict.fromkeys(accounts, share)
            comments |= dict.fromkeys(accounts, "\n".join(map(_comment, results)))
        elif accounts and any(one.sent_for in table.file.exercises for one in student.own):
            left_out["with another assignment's file (an override gives a grade)"].append(student.title)
        elif accounts:
            status = min(
                (result.status for result in results if result.total is None), key=list(Status).index
            )
            left_out[_WHY_EMPTY[status]].append(student.title)
        elif any(result.attempt for result in results):
            left_out["with no row in it, so enter them by hand from grades.csv"].append(student.title)
    form = table.form
    filled = (
        form.filled(shares, table.file.column)
        if isinstance(form, canvas.Gradebook)
        else form.filled(shares, comments)
    )
    remarks = [f"{len(names)} {why}: {some(names)}" for why, names in left_out.items()]
    return replace(filled, remarks=remarks + filled.remarks)


def _comment(result: Result) -> str:
    lines = [f"{result.exercise}: {number(result.total)} of {number(result.out_of)} points."]
    if result.attempt and result.attempt.score and not result.overridden:
        lines += [
            f"Not met: {check.title}" for check in result.attempt.score.checks if check.status != "passed"
        ]
    return "\n".join([*lines, *(decision.comment for _, decision in result.items if decision.comment)])


def moodle_recipients(
    book: Gradebook, tables: list[LmsTable], exercise: str
) -> dict[Account, tuple[Student, str]]:
    """The participants of the Moodle assignment that took this exercise, with their names there."""
    worksheets = [table for table in tables if table.lms == "moodle" and exercise in table.file.exercises]
    recipients = {}
    for student, row in book.results.items():
        # A participant's number holds only in the Moodle assignment that took the file.
        counted = row[exercise].attempt if exercise in row else None
        misplaced = (one for one in student.own if one.sent_for == exercise)
        attempt = counted if counted and not counted.sent_for else next(misplaced, None)
        sender = attempt.upload.sender if attempt and attempt in student.own else None
        if sender and sender.account.lms == "moodle" and sender.account in student.accounts:
            recipients[sender.account] = student, sender.name
        elif counted:
            rows = [
                table.members[account]
                for table in worksheets
                for account in student.accounts
                if account in table.members
            ]
            recipients |= {member.account: (student, member.name) for member in rows}
    return recipients
