from pathlib import Path
from typing import Annotated

import typer


def command(
    course: Annotated[Path | None, typer.Option(metavar="FILE", help="The course file.")] = None,
    out: Annotated[Path, typer.Option(help="A ZIP file, or a new folder.")] = Path("handout.zip"),
) -> None:
    """Pack what students get: the course, its assignments and Switchbook itself, without solutions."""
    from autograder.exercises.course import load_course
    from switchbook.instructor.packages import write_handout

    chosen = load_course(course)
    write_handout(chosen, out)
    print(f"Wrote {out}, with {', '.join(chosen.weights)}. Its README.md tells students how to begin.")
