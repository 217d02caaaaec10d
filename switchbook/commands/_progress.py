"""A progress bar that costs a measurement nothing: it is drawn between programs, never during one."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from switchbook.measuring import passes

MARKS = 4  # in a log, where a bar cannot be redrawn


@contextmanager
def progress_bar() -> Iterator[passes.Progress]:
    console = Console(stderr=True, highlight=False)
    if not console.is_interactive:
        yield _Marks(console).update
        return
    columns = (BarColumn(bar_width=30), TaskProgressColumn(), TextColumn("{task.description}", markup=False))
    with Progress(*columns, console=console, auto_refresh=False, transient=True) as bar:
        task = bar.add_task("building", total=1)
        yield lambda doing, share: bar.update(task, description=doing, completed=share, refresh=True)


class _Marks:
    def __init__(self, console: Console) -> None:
        self.console = console
        self.shown = 0

    def update(self, _doing: str, share: float) -> None:
        while self.shown < int(share * MARKS):
            self.shown += 1
            self.console.print(f"{self.shown / MARKS:.0%}", end="\n" if self.shown == MARKS else " ... ")
