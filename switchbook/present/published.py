"""Figures that other people published, for comparison with the reader's own.

Each file in book/published/ holds one source and is named after its key in book/references.bib. A row is one
line of the source's table: a value for every machine, in order, or for those that the row names.
"""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import tomli
from pydantic import BaseModel, ConfigDict, PositiveFloat, model_validator

from autograder.io.locate import bundled
from autograder.io.versioned import load
from autograder.results.quantities import Quantity

# `unverified` figures rest on an assumption that nobody can check any more, such as a count of switches.
Standing = Literal["sound", "unverified", "mistaken"]


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class PublishedMachine(_Entry):
    cpu: str
    architecture: str = "x86_64"
    system: str
    environment: str = ""  # empty for Linux with no hypervisor or sandbox mentioned
    mitigations: bool | None = None  # None where the source does not say

    @property
    def label(self) -> str:
        """Short enough for an axis, and unique within a source."""
        parts = [self.cpu, self.environment, "mitigations off" if self.mitigations is False else ""]
        return ", ".join(part for part in parts if part)


class Row(_Entry):
    name: str
    quantity: Quantity
    what: str
    machines: tuple[str, ...] = ()
    ns: tuple[PositiveFloat, ...]  # as published, also where that is wrong
    pinned: bool | None = None
    working_set_kib: int | None = None
    standing: Standing = "sound"
    second_hand: bool = False  # from a quotation, not from the source itself
    note: str = ""

    @model_validator(mode="after")
    def _doubts_are_explained(self) -> "Row":
        if self.standing != "sound" and not self.note:
            raise ValueError(f"row {self.name!r} is {self.standing} and needs a note that says why")
        return self


class Source(_Entry):
    version: Literal[1]
    key: str
    label: str
    about: str
    machines: dict[str, PublishedMachine]
    rows: tuple[Row, ...]

    def values(self, row: Row) -> dict[str, float]:
        """The row's nanoseconds, by the key of the machine."""
        return dict(zip(row.machines or self.machines, row.ns, strict=True))


@dataclass(frozen=True)
class PublishedFigure:
    """One cell of a source's table."""

    source: Source
    row: Row
    machine: PublishedMachine
    ns: float

    @property
    def label(self) -> str:
        return f"{self.machine.label} ({self.source.label})"


@cache
def sources() -> dict[str, Source]:
    """Every source, by its key in the bibliography."""
    return {
        path.stem: load(
            Source,
            {"key": path.stem, **tomli.loads(path.read_text(encoding="utf-8"))},
            str(path),
            "Correct it.",
        )
        for path in sorted((bundled("book") / "published").glob("*.toml"))
    }


def figures(
    quantity: Quantity | str | None = None,
    *,
    name: str | None = None,
    source: str | None = None,
    standings: tuple[Standing, ...] = ("sound",),
) -> list[PublishedFigure]:
    """The figures that match, in the order published. Only sound ones, unless others are asked for."""
    wanted = None if quantity is None else Quantity(quantity)
    chosen = sources().values() if source is None else [sources()[source]]
    return [
        PublishedFigure(origin, row, origin.machines[machine], ns)
        for origin in chosen
        for row in origin.rows
        if wanted in (None, row.quantity) and name in (None, row.name) and row.standing in standings
        for machine, ns in origin.values(row).items()
    ]


def figure(source: str, name: str, machine: str) -> PublishedFigure:
    """One figure, whatever its standing, for a sentence that quotes it."""
    origin = sources()[source]
    row = {row.name: row for row in origin.rows}[name]
    return PublishedFigure(origin, row, origin.machines[machine], origin.values(row)[machine])
