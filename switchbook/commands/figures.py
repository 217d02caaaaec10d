from pathlib import Path
from typing import Annotated

import typer

from switchbook.commands._options import OwnResults, check_out_folder


def command(
    out: Annotated[Path, typer.Option(help="The folder to write into.", metavar="DIR")],
    results: OwnResults = None,
) -> None:
    """Export every chart as SVG, PDF and PNG, with its data as CSV."""
    from switchbook.charts import all_charts
    from switchbook.present.source import load_to_show, results_path

    check_out_folder(out)
    charts = all_charts(load_to_show(results_path(results)))

    from switchbook.charts.export import export_charts  # Matplotlib is slow to load: refuse bad input first.

    export_charts(charts, out)
    typer.echo(f"Wrote each chart to {out} as SVG, PDF, PNG and CSV: {', '.join(c.name for c in charts)}.")
