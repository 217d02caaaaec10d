"""What Moodle's worksheet and Canvas's gradebook have in common, and CSV in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from autograder.classroom.lms.names import Account
from autograder.errors import UserError
from autograder.io.numbers import NumberError, decimal_mark_of, parse_number
from autograder.io.sheets import Dialect, Row

FOR_SPREADSHEETS = Dialect(",", "utf-8-sig", "\r\n")  # without the mark, Excel garbles accents
_FORMULA = re.compile(r"\s*[=+@-]")
_HARMLESS = re.compile(r"-[0-9.,]*")  # a negative number, or Moodle's dash for no date
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Member:
    """One student's row in a worksheet or a gradebook."""

    account: Account
    name: str
    aliases: tuple[str, ...]  # e-mail address, login, student number: what they may have typed as their id
    row: Row
    group: str = ""
    late: str = ""


@dataclass(frozen=True)
class Filled:
    content: bytes
    entered: int
    remarks: list[str] = field(default_factory=list)


def without_controls(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def as_text(cell: str) -> str:
    """The cell, such that no spreadsheet takes it for a formula."""
    cell = without_controls(cell)
    return f"'{cell}" if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell


def csv_bytes(rows: Iterable[Sequence[str]], dialect: Dialect = FOR_SPREADSHEETS) -> bytes:
    """Always UTF-8, which is what both systems expect."""
    text = io.StringIO()
    plain = csv.writer(text, delimiter=dialect.delimiter, lineterminator=dialect.newline)
    quoted = csv.writer(
        text, delimiter=dialect.delimiter, lineterminator=dialect.newline, quoting=csv.QUOTE_ALL
    )
    for row in rows:
        cells = [as_text(cell) for cell in row]
        # A spreadsheet set to another delimiter would start a new cell inside `x;=1`.
        splits = any(re.search(r"[;,\t\n]\s*[=+@-]", cell) for cell in cells)
        (quoted if splits else plain).writerow(cells)
    return text.getvalue().encode("utf-8" if dialect.encoding == "utf-8" else "utf-8-sig")


def cell(row: Row, column: int | None) -> str:
    return row.cells[column] if column is not None and column < len(row.cells) else ""


def column_named(header: Sequence[str], names: Iterable[str]) -> int | None:
    wanted = {name.casefold() for name in names}
    return next((index for index, title in enumerate(header) if title.casefold() in wanted), None)


def scaled(share: float, maximum: str, place: str) -> str:
    """That share of the maximum, written with the maximum's own decimal mark."""
    mark = decimal_mark_of([maximum]) or "."
    try:
        points = share * parse_number(maximum, mark)
    except NumberError as error:
        raise UserError(f"{place}: the maximum grade {error}.") from error
    return f"{points:.2f}".replace(".", mark)


def differs(before: str, after: str) -> bool:
    """Whether a grade that the LMS already holds is about to change."""
    try:
        return bool(before) and parse_number(before) != parse_number(after)
    except NumberError:
        return True
