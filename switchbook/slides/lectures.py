"""Writes the lecture material into a folder."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from autograder.io.ledger import ledger_in
from autograder.io.locate import reference_run
from autograder.results.loading import load_results
from autograder.results.record import Results
from autograder.sections import CHAPTERS
from switchbook.charts import all_charts
from switchbook.locks import locked
from switchbook.slides.deck import build_deck
from switchbook.slides.filling import REFERENCE, Filler
from switchbook.slides.outline import read_outline
from switchbook.slides.template import Template

LEDGER = ".switchbook-decks"


def write_decks(results: Results, template: Template, chapters: Sequence[int], folder: Path) -> Iterator[str]:
    """Yields what the lecturer should know about each."""
    filler = Filler(results)
    for chapter in chapters:
        deck = build_deck(chapter, read_outline(CHAPTERS[chapter]), filler, template)
        path = folder / f"{CHAPTERS[chapter]}.pptx"
        if kept := _save(path, deck.data):
            yield f"{path.name} had been edited, so it is kept as {kept.name}."
        yield f"Wrote {path}."
        if deck.borrowed:
            yield f"  Not from your results: {_slides(deck.borrowed)}. The speaker notes say why."
        if deck.crowded:
            yield f"  The text is small on {_slides(deck.crowded)}. The template leaves it little room."


def _slides(numbers: list[int]) -> str:
    return f"slide{'s' if len(numbers) > 1 else ''} {', '.join(map(str, numbers))}"


def _save(path: Path, data: bytes) -> Path | None:
    """Returns where an edited deck went."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with locked(path.parent), ledger_in(path.with_name(LEDGER)) as ledger:
        if (format_1 := path.with_name(f".{path.name}.sha256")).is_file():  # had a file for each deck
            ledger.digests[path.name] = format_1.read_text(encoding="utf-8")[:32]
            format_1.unlink()
        return ledger.write(path.name, data)


def export_figures(results: Results, folder: Path) -> int:
    """Every chart: from these results if they have it, or else from the reference run, labelled so."""
    from switchbook.charts.export import export_charts  # Slow to load, and a single deck does without it.

    reference = load_results(reference_run())
    charts = {
        chart.name: replace(chart, machine=f"{REFERENCE}: {chart.machine}") for chart in all_charts(reference)
    }
    if results != reference:
        charts |= {chart.name: chart for chart in all_charts(results) if not chart.empty}
    export_charts(list(charts.values()), folder)
    return len(charts)
