import secrets
from pathlib import Path
from typing import Annotated

import typer

from autograder.errors import UserError
from switchbook.commands._options import check_out_folder
from switchbook.places import output_folder

MOST_VARIANTS = 500
LONGEST_SEED = 200


def command(
    seed: Annotated[
        str | None,
        typer.Option(help="Any text. The same seed gives the same sheets.", show_default="a new secret one"),
    ] = None,
    variants: Annotated[
        int, typer.Option(min=1, max=MOST_VARIANTS, help="How many sheets, each with figures of its own.")
    ] = 1,
    topic: Annotated[
        list[str] | None,
        typer.Option(help="ticks, direct, indirect or flaws. May be repeated.", show_default="all"),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="The folder to write into.", metavar="DIR", show_default="build/problems"),
    ] = None,
) -> None:
    """Make printable problem sheets with worked keys, for tutorials and exams."""
    from switchbook.problems.sheet import TOPICS, Sheet, write_sheet

    if unknown := [name for name in topic or [] if name not in TOPICS]:
        raise UserError(f"there is no topic {unknown[0]!r}. The topics are {', '.join(TOPICS)}.")
    seed = secrets.token_hex(6) if seed is None else seed.strip()
    if not (0 < len(seed) <= LONGEST_SEED and seed.isprintable()):
        raise UserError(
            f"the seed must be 1 to {LONGEST_SEED} printable characters, as in --seed tutorial-3."
        )
    folder = out or output_folder() / "problems"
    check_out_folder(folder)
    for variant in range(1, variants + 1):
        sheet, key = write_sheet(Sheet(seed, variant, topic or TOPICS), folder)
        print(f"Wrote {sheet} and {key.name}.")
    print(f"Print them from a browser. The seed is {seed}: whoever has it can make the keys.")
