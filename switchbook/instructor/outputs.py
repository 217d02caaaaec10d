"""Writes a gradebook into the output folder, and overwrites nothing that a person has changed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.classroom.attempts import Attempt
from autograder.classroom.flags import some
from autograder.classroom.gradebook import Gradebook
from autograder.classroom.lms.names import moodle_feedback_folder
from autograder.classroom.lms_files import LmsTable
from autograder.classroom.marks import Item
from autograder.classroom.marks_sheets import FOLDER, Sheets, issue_sheets
from autograder.classroom.returns import fill, moodle_recipients
from autograder.classroom.spreadsheets import file_rows, flag_rows, grade_rows
from autograder.classroom.store import Store
from autograder.io.archive import make_archive
from autograder.io.tables import csv_bytes
from switchbook.instructor.feedback import feedback_names, feedback_page
from switchbook.instructor.report import ClassReport, report_page
from switchbook.instructor.terminal import at_most, counted

UPLOAD = "upload"


@dataclass
class Writer:
    store: Store
    names: set[str] = field(default_factory=set)
    remarks: list[str] = field(default_factory=list)

    def write(self, name: str, content: bytes) -> None:
        self.names.add(name)
        if kept := self.store.ledger.write(name, content):
            self.remarks.append(
                f"{Path(name).name} was not as the last run left it, and is kept as {kept}. "
                f"Only {FOLDER}/ is read."
            )

    def remove_outdated(self) -> None:
        """Such as the feedback of a row that no longer exists."""
        sheets = {name for name in self.store.state.written if name.startswith(f"{FOLDER}/")}
        self.store.ledger.remove_all_but(self.names | sheets)


def write_outputs(
    book: Gradebook,
    attempts: Sequence[Attempt],
    tables: list[LmsTable],
    writer: Writer,
    sheets: Sheets,
    deal_again: bool,
) -> list[str]:
    """Returns what to tell the instructor."""
    filled = {f"{UPLOAD}/{table.stem}.csv": fill(table, book) for table in tables}  # may refuse, so first
    store, folder = writer.store, writer.store.folder
    try:
        writer.write("grades.csv", csv_bytes(grade_rows(book)))
        writer.write("flags.csv", csv_bytes(flag_rows(book)))
        writer.write(
            "files.csv",
            csv_bytes(file_rows(book, attempts, [one for one in store.state.uploads if one.dropped])),
        )
        remarks = _marks_remarks(
            book, store, sheets, issue_sheets(store, sheets, _to_mark(book), book.marks, deal_again)
        )
        for name, form in filled.items():
            writer.write(name, form.content)
            remarks += [f"{folder / name}, grades entered: {form.entered}", *at_most(form.remarks)]
        store.save()
        remarks += _write_feedback(book, tables, writer)
    finally:
        store.save()
    return remarks


def finish_outputs(report: ClassReport, writer: Writer) -> list[str]:
    """Writes the report, which is the last file. Returns what to tell the instructor."""
    try:
        writer.write("report.html", report_page(report).encode())
        writer.remove_outdated()
    finally:
        writer.store.save()
    return [f"{writer.store.folder / 'report.html'}: the class, without names", *at_most(writer.remarks)]


def _to_mark(book: Gradebook) -> list[list[Item]]:
    """In bundles for one assistant each. Partners' answers appear once."""
    bundles: defaultdict[object, dict[str, Item]] = defaultdict(dict)
    for result in book.results_in(book.exercises):
        bundle = bundles[result.answers[0][0].id if result.answers else id(result)]
        for item, _ in result.items:
            same = bundle.get(item.id)
            bundle[item.id] = replace(item, student=f"{same.student}; {item.student}") if same else item
    return [list(bundle.values()) for bundle in bundles.values()]


def _marks_remarks(book: Gradebook, store: Store, sheets: Sheets, issued: list[str]) -> list[str]:
    results = book.results_in(book.exercises)
    waiting = {
        item.id
        for result in results
        for item, decision in result.answers
        if result.total is None and (decision.points is None or decision.outdated)
    }
    known = {name for result in results for item, _ in result.items for name in item.slots}
    unused = [
        mark
        for name, log in book.marks.by_slot.items()
        if name not in known
        for _, mark in log
        if mark.points
    ]
    remarks = [f"new: {some(Path(name).name for name in issued)}"] if issued else []
    if unused:
        listed = some(f"{mark.id} in {mark.sheet}" for mark in unused)
        remarks.append(f"marks that are kept, but fit no work that counts: {listed}")
    return [
        f"{store.folder / FOLDER}, written answers that wait for points: {len(waiting)}",
        *at_most(remarks + sheets.remarks),
    ]


def _write_feedback(book: Gradebook, tables: list[LmsTable], writer: Writer) -> list[str]:
    for student, name in counted(feedback_names(book).items(), "Writing feedback"):
        writer.write(
            f"feedback/{name}.html", feedback_page(book, student, list(book.results[student])).encode()
        )
    remarks = [f"{writer.store.folder / 'feedback'}: a page for each student"]
    for exercise in book.exercises:
        if recipients := moodle_recipients(book, tables, exercise):
            pages = (
                (
                    f"{moodle_feedback_folder(name, account)}/feedback-{exercise}.html",
                    feedback_page(book, student, [exercise]).encode(),
                )
                for account, (student, name) in recipients.items()
            )
            writer.write(file := f"{UPLOAD}/moodle-feedback-{exercise}.zip", make_archive(pages))
            remarks.append(f"{writer.store.folder / file}: to upload as Moodle's feedback files")
    return remarks
