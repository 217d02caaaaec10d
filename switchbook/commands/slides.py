from pathlib import Path
from typing import Annotated

import typer

from autograder.sections import CHAPTERS
from switchbook.commands._options import AnyResults, check_out_folder, require_extra
from switchbook.places import output_folder


def command(
    results: AnyResults = None,
    template: Annotated[
        Path | None, typer.Option(help="Your own .pptx or .potx. Its slides are left out.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="The folder to write into.", metavar="DIR", show_default="build/slides"),
    ] = None,
    chapter: Annotated[
        list[int] | None,
        typer.Option(min=1, max=len(CHAPTERS), help="Only this deck, and no figures. May be repeated."),
    ] = None,
) -> None:
    """Build a PowerPoint deck for each chapter, with every figure and a problem sheet."""
    require_extra("slides", "the slides'", "pptx", "yaml")
    from switchbook.present.source import load_to_show, results_or_reference
    from switchbook.slides.lectures import export_figures, write_decks
    from switchbook.slides.template import load_template

    folder = out or output_folder() / "slides"
    check_out_folder(folder)
    source = results_or_reference(results)
    look, shown = load_template(template), load_to_show(source)
    print(f"Numbers from {source}.")
    for line in write_decks(shown, look, sorted(set(chapter or CHAPTERS)), folder):
        print(line)
    if not chapter:
        from switchbook.problems.sheet import Sheet, write_sheet

        sheet, key = write_sheet(Sheet("tutorial"), folder / "problems")
        print(f"Wrote {sheet} and {key.name}. For an exam, make your own with `switchbook problems`.")
        count = export_figures(shown, folder / "figures")
        print(f"Wrote {count} charts to {folder / 'figures'} as SVG, PDF, PNG and CSV.")
