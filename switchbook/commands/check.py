import json
import shlex
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from autograder.io.archive import as_archive, is_zip
from autograder.judging.finding import Verdict
from autograder.results.quantities import Quantity

_OFFICE_PARTS = {"[Content_Types].xml", "mimetype"}
_PATH_HELP = (
    "A results file, an exercise folder, a submission, output of perf, lmbench or strace -c, or a CSV or "
    "xlsx table with the columns quantity, value and unit; - is standard input. "
    f"Quantities: {', '.join(quantity.value for quantity in Quantity)}."
)


def command(
    path: Annotated[Path, typer.Argument(help=_PATH_HELP, readable=False)],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON object with every finding.")
    ] = False,
    everything: Annotated[
        bool, typer.Option("--all", help="Show every point of a sweep, and every message.")
    ] = False,
    brief: Annotated[
        bool, typer.Option("--brief", help="Show only the main costs, and what needs attention.")
    ] = False,
) -> None:
    """Judge figures or an exercise. Exit status: 0 passed, 1 something is implausible, 2 unreadable."""
    if path.is_dir() or _is_archive(path):
        from switchbook.student.checking import check_work

        raise typer.Exit(check_work(path, as_json))

    from autograder.judging.judge import judge_bytes, judge_file
    from autograder.results.loading import MOST_BYTES

    if str(path) == "-":
        findings = judge_bytes(sys.stdin.buffer.read(MOST_BYTES), "standard input")
    else:
        findings = judge_file(path)
    if as_json:
        print(json.dumps({"findings": [asdict(finding) for finding in findings]}, indent=1, allow_nan=False))
    elif brief:
        from switchbook.present.digest import print_digest

        print_digest(findings, shlex.quote(str(path)))
    else:
        from switchbook.present.findings_table import print_findings

        print_findings(findings, everything)
    raise typer.Exit(int(any(finding.verdict is Verdict.IMPLAUSIBLE for finding in findings)))


def _is_archive(path: Path) -> bool:
    """A ZIP that is not a spreadsheet. A damaged one counts, unless it is named as a workbook."""
    if not path.is_file():  # Looking into a pipe would use it up.
        return False
    with path.open("rb") as file:
        if not is_zip(file.read(4)):
            return False
        archive = as_archive(file)
    return not _OFFICE_PARTS & set(archive.namelist()) if archive else path.suffix.lower() == ".zip"
