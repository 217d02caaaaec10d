"""Reads a results file, or what one program printed for `--json`."""

from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from autograder.errors import UserError
from autograder.io.files import MIB, read_limited
from autograder.io.text import decode, printable
from autograder.results.record import FORMAT, VERSION, Results, Run

MOST_BYTES = 32 * MIB  # a full run takes about 2
MOST_OBJECTS = 50_000  # a full run has about 2,000
MOST_VALUES = 5_000_000
MOST_IN_A_RUN = 500  # loops, and likewise figures
MOST_SAMPLES_USED = 20_000_000  # counted once for each figure that uses them
_REMEDY = "Measure again with `switchbook run`."

M = TypeVar("M", bound=BaseModel)


def load_results(path: Path) -> Results:
    record = parse_record(decode(read_limited(path, MOST_BYTES), str(path)), str(path))
    if isinstance(record, Run):
        raise UserError(f"{path}: the output of one program, not a results file. {_REMEDY}")
    return record


def parse_record(text: str, source: str) -> Results | Run:
    content = _parse_json(text, source)
    record: Results | Run
    if isinstance(content, dict) and "loops" in content and "format" not in content:
        record = _validate(Run, content, source)
    else:
        _check_format(content, source)
        record = _validate(Results, content, source)
    _check_work([record] if isinstance(record, Run) else list(record.runs.values()), source)
    return record


def _parse_json(text: str, source: str) -> Any:
    if not text.strip():
        raise UserError(f"{source}: the file is empty. {_REMEDY}")
    if text.count("{") + text.count("[") > MOST_OBJECTS:
        raise UserError(
            f"{source}: more than the limit of {MOST_OBJECTS:,} JSON objects and lists. {_REMEDY}"
        )
    if text.count(",") > MOST_VALUES:
        raise UserError(
            f"{source}: more than the limit of {MOST_VALUES:,} values. Measure with a smaller --scale."
        )
    try:
        return from_json(text)
    except ValueError as error:
        cause = "is cut short" if "EOF" in str(error) else "is not valid JSON"
        if "recursion" in str(error):
            cause = "is nested beyond the limit of 200 levels"
        raise UserError(f"{source}: the file {cause} ({error}). {_REMEDY}") from error


def _check_format(content: Any, source: str) -> None:
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise UserError(f'{source}: JSON, but not a results file: "format" is not "{FORMAT}". {_REMEDY}')
    version = content.get("version")
    if isinstance(version, int | float) and version > VERSION:
        raise UserError(
            f"{source}: version: {printable(str(version))} is a newer format than this Switchbook reads "
            f"(version {VERSION}). Upgrade Switchbook."
        )


def _validate(model: type[M], content: Any, source: str) -> M:
    try:
        return model.model_validate(content)
    except ValidationError as error:
        first = error.errors(include_url=False, include_input=False)[0]
        place = printable(".".join(str(part) for part in first["loc"]), 100) or "top level"
        raise UserError(f"{source}: {place}: {printable(first['msg'], 400)}. {_REMEDY}") from error


def _check_work(runs: list[Run], source: str) -> None:
    if any(max(len(run.loops), len(run.figures)) > MOST_IN_A_RUN for run in runs):
        raise UserError(f"{source}: a run has more than the limit of {MOST_IN_A_RUN} loops or figures.")
    used = 0
    for run in runs:
        sizes = {loop.name: len(loop.samples) for loop in run.loops}
        used += sum(sizes[name] for figure in run.figures for name in figure.terms)
    if used > MOST_SAMPLES_USED:
        raise UserError(
            f"{source}: its figures use more than the limit of {MOST_SAMPLES_USED:,} samples. "
            "Measure with a smaller --scale."
        )
