"""The published tables are complete, cited, and agree with what their notes say about them."""

import re
from statistics import median

import pytest
from pydantic import ValidationError

from autograder.io.locate import bundled
from switchbook.present import published

SOURCES = published.sources()
EVERY_STANDING = ("sound", "unverified", "mistaken")


@pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)
def test_a_source_is_cited_and_its_rows_fit_its_machines(source):
    bibliography = (bundled("book") / "references.bib").read_text(encoding="utf-8")
    assert source.key in re.findall(r"^@\w+\{(\w+),", bibliography, re.MULTILINE)
    assert len({row.name for row in source.rows}) == len(source.rows)
    assert len({machine.label for machine in source.machines.values()}) == len(source.machines)
    assert {key for row in source.rows for key in source.values(row)} == source.machines.keys()


def test_doubtful_figures_come_only_when_asked_for():
    assert {figure.row.standing for figure in published.figures()} == {"sound"}
    assert published.figures(name="gettimeofday", source="bartz2024") == []
    asked = published.figures("clock_read", source="bartz2024", standings=EVERY_STANDING)
    assert [figure.ns for figure in asked] == [1.9, 2.8, 4.2]


def test_a_row_for_some_machines_keeps_each_value_with_its_own():
    figure = published.figure("bartz2024", "condvar_pinned", "pi5")
    assert (figure.ns, figure.label) == (2583, "Raspberry Pi 5 (Bartz 2024)")
    with pytest.raises(KeyError):
        published.figure("bartz2024", "condvar_pinned", "m1")


def test_a_misspelt_quantity_is_an_error_and_not_an_empty_list():
    with pytest.raises(ValueError, match="sycall"):
        published.figures("sycall")


def test_a_doubt_needs_its_reason():
    with pytest.raises(ValidationError, match="needs a note"):
        published.Row(name="x", quantity="syscall", what="x", ns=[1], standing="mistaken")


def test_the_note_on_yielding_follows_from_the_table():
    yields, calls = (
        published.figures(name=name, source="sauthoff2021") for name in ("yield_alone", "getuid")
    )
    gaps = [one.ns - other.ns for one, other in zip(yields, calls, strict=True)]
    assert f"{min(gaps):g} to {max(gaps):g} ns, with a median of {median(gaps):g}" in yields[0].row.note
