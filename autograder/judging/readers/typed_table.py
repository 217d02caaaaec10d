"""Reads a table of figures that somebody measured with a program of their own: one claim for each row."""

import re
from dataclasses import dataclass, replace
from typing import Any

from autograder.errors import UserError
from autograder.io.numbers import NumberError, decimal_mark_of, is_ambiguous, parse_number
from autograder.io.tables import Row, Sheet
from autograder.io.text import printable
from autograder.io.units import COUNT, NS_PER_UNIT, TICKS, split_value, to_ns, unit_named
from autograder.judging.claim import COUNTS, Claim, Setting
from autograder.judging.readers import table_columns as columns
from autograder.results.quantities import AnyQuantity, Quantity

NUMERIC_COLUMNS = (*columns.RATIO_COLUMNS, *columns.SIZE_COLUMNS)
_UNITS = "ns, us, µs, ms, s, cycles or ticks"


class _RowError(ValueError):
    """The cause and the remedy, without the place."""


@dataclass(frozen=True)
class _Table:
    places: dict[str, int]  # of the columns that mean something
    width: int
    unit: str | None  # from the heading of the value column
    delimiter: str | None
    decimal_mark: str | None = None

    def cell(self, row: Row, column: str) -> str:
        place = self.places.get(column, len(row.cells))
        return "" if place >= len(row.cells) or columns.is_blank(row.cells[place]) else row.cells[place]


def has_table(sheet: Sheet) -> bool:
    return any(columns.is_header(row.cells) for row in sheet.rows)


def read_table(sheet: Sheet, source: str) -> list[Claim]:
    """The rows below the header, which the sheet must have."""
    start = next(index for index, row in enumerate(sheet.rows) if columns.is_header(row.cells))
    row, claims = sheet.rows[start], []
    word = "line" if sheet.dialect else "row"
    try:
        table = _read_header(row, sheet)
        body = sheet.rows[start + 1 :]
        numbers = {table.cell(r, column) for r in body for column in ("value", *NUMERIC_COLUMNS)}
        table = replace(table, decimal_mark=decimal_mark_of(split_value(cell).number for cell in numbers))
        for row in body:
            if columns.is_header(row.cells):  # of a second table, pasted below the first
                table = replace(_read_header(row, sheet), decimal_mark=table.decimal_mark)
            elif not _is_comment(table, row):
                claims.append(_read_row(table, row, f"{word} {row.number}"))
    except (_RowError, NumberError) as error:
        title = f"sheet '{printable(sheet.title)}', " if sheet.title else ""
        raise UserError(f"{source}: {title}{word} {row.number}: {error}.") from error
    return claims


def _read_header(row: Row, sheet: Sheet) -> _Table:
    places: dict[str, int] = {}
    for place, heading in enumerate(row.cells):
        if column := columns.column_named(heading):
            if column in places:
                raise _RowError(f"two columns are called '{column}'. Rename or remove one")
            places[column] = place
    unit = columns.unit_in_heading(row.cells[places["value"]])
    return _Table(places, len(row.cells), unit, sheet.dialect.delimiter if sheet.dialect else None)


def _is_comment(table: _Table, row: Row) -> bool:
    """A `#` line, the rule below a Markdown header, a spreadsheet's total, or a sentence."""
    filled = [cell for cell in row.cells if cell]
    if columns.quantity_named(table.cell(row, "quantity")):
        return False
    if filled[0].startswith("#") or not "".join(filled).strip("-=:+"):
        return True
    if filled[0].casefold().rstrip(":") in ("total", "sum", "average", "mean"):
        return True
    if not table.cell(row, "quantity"):
        return not table.cell(row, "value")
    # One cell that begins like a row is a row with the wrong delimiter, and must not vanish.
    sentence = " " in filled[0] and not columns.quantity_named(re.split(r"[\s,;|]", filled[0])[0])
    return sentence and not re.search("[0-9]", table.cell(row, "value"))


def _read_row(table: _Table, row: Row, name: str) -> Claim:
    named = table.cell(row, "quantity")
    quantity = columns.quantity_named(named) or columns.own_quantity(named)
    if quantity is None:
        raise _RowError(columns.unknown_quantity(named) if named else "the quantity is missing. Fill it in")
    _check_shape(table, row)
    numbers: dict[str, Any] = {column: _read_number(table, row, column) for column in NUMERIC_COLUMNS}
    pinned = table.cell(row, "pinned")
    claim = Claim(
        name=name,
        quantity=quantity,
        value=None,
        why_missing="the row has no value. Fill it in, or remove the row.",
        machine=" ".join(table.cell(row, "machine").split()),
        setting=Setting.described_by(table.cell(row, "environment")[:1000]),
        pinned=columns.yes_or_no(pinned),
        **numbers,
    )
    if pinned and claim.pinned is None:
        note = f"Pinned is '{printable(pinned)}', not yes or no, and was ignored."
        claim = replace(claim, remarks=(*claim.remarks, note))
    return _with_value(claim, table, row) if table.cell(row, "value") else claim


def _check_shape(table: _Table, row: Row) -> None:
    place = table.places["value"]
    if table.delimiter and len(row.cells) <= place:
        raise _RowError("the row ends before its value. Is the file cut short? Complete the row")
    halves = row.cells[place : place + 2]
    split = re.fullmatch(r"[+-]?[0-9.]+\n[0-9]+( ?[^\W\d]+)?", "\n".join(halves)[:100])
    if (
        table.delimiter == ","
        and split
        and (len(row.cells) > table.width or place + 1 == table.places.get("unit"))
    ):
        raise _RowError(
            f"a comma splits '{printable(','.join(halves))}' into two cells. "
            "Write the number with a decimal point and without thousands separators"
        )


def _read_number(table: _Table, row: Row, column: str) -> float | None:
    if not (text := table.cell(row, column)):
        return None
    ratio = column in columns.RATIO_COLUMNS
    try:
        number = parse_number(text, ("," if "," in text else ".") if ratio else table.decimal_mark)
    except NumberError as error:
        raise _RowError(f"{column}: {error}") from error
    if number < 0 or (column == "counter_ghz" and number < 1e-12):
        raise _RowError(f"{column} cannot be {number:g}. Correct it, or leave the cell empty")
    return number


def _with_value(claim: Claim, table: _Table, row: Row) -> Claim:
    cell = split_value(table.cell(row, "value"))
    number = parse_number(cell.number, table.decimal_mark)
    error = abs(parse_number(cell.error, table.decimal_mark)) if cell.error else None
    unit = _read_unit(claim.quantity, [cell.unit, table.cell(row, "unit")], table.unit)
    if table.delimiter == ";" and table.decimal_mark is None and is_ambiguous(cell.number):
        note = f"{cell.number} was read with a decimal point. If the point marks thousands, leave it out."
        claim = replace(claim, remarks=(*claim.remarks, note))
    if unit == TICKS and not claim.counter_ghz:
        why = f"{number:g} ticks are no time without their rate. Give it in a column called counter_ghz."
        return replace(claim, why_missing=why)
    scale = 1 / claim.counter_ghz if unit == TICKS and claim.counter_ghz else NS_PER_UNIT.get(unit, 1)
    return replace(
        claim,
        value=to_ns(number, scale),
        interval=(to_ns(number - error, scale), to_ns(number + error, scale)) if error else None,
        from_ticks=unit == TICKS,
    )


def _read_unit(quantity: AnyQuantity, written: list[str], from_heading: str | None) -> str:
    units = []
    for text in filter(None, written):
        if not (unit := unit_named(text)):
            raise _RowError(f"unknown unit '{printable(text)}'. Use {_UNITS}")
        units.append(unit)
    if len(set(units)) > 1:
        raise _RowError(f"the value is in {units[0]}, but the unit column says {units[1]}. Keep one")
    if quantity in COUNTS:
        if units and units[0] != COUNT:
            single = Quantity.SYSCALL if quantity is Quantity.SYSCALLS else Quantity.SWITCH
            raise _RowError(
                f"{quantity.value} is a count, not a time. Did you mean '{single.value}'? Correct it"
            )
        return COUNT
    unit = units[0] if units else from_heading
    if unit is None or unit == COUNT:
        raise _RowError(f"the value has no unit of time. Give {_UNITS} in a column called unit")
    return unit
