from pathlib import Path
from typing import Annotated

import typer


def command(
    folder: Annotated[Path, typer.Argument(metavar="EXERCISE_DIR", help="The assignment's folder.")] = Path(),
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The ZIP to write.", show_default="in that folder")
    ] = None,
) -> None:
    """Check an assignment and pack it into one ZIP to hand in, finished or not."""
    from switchbook.student.submitting import submit

    submit(folder, out)
