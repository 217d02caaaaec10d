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
    for name in chosen.weights:
        if (revision := chosen.revision_of(name)) < (newest := chosen.newest(name)):
            print(f"{name} is at revision {revision}; [revisions] in the course file can set up to {newest}.")
    if course and (loose := [name for name in chosen.weights if not chosen.pinned(name)]):
        print("So that a later Switchbook hands out the same, add this at the end of the course file:")
        heading = [] if chosen.revisions else ["[revisions]"]
        print(*heading, *(f"{name} = {chosen.revision_of(name)}" for name in loose), sep="\n")
