"""Finds the folders that ship with Switchbook, in a checkout or in an installed wheel."""

from pathlib import Path
from typing import Literal

ARCHITECTURES = ("x86_64", "aarch64")  # as the folders of assembly are named
_PACKAGE = Path(__file__).resolve().parents[1]


def checkout() -> Path | None:
    """The repository that this code runs from, or None in an installed copy."""
    return None if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent


def bundled(folder: Literal["asm", "c", "exercises", "book"]) -> Path:
    """One of the shipped folders. It may be read-only: never write into it."""
    return (checkout() or _PACKAGE / "bundled") / folder


def reference_run() -> Path:
    """The real results file that stands in for the reader's own."""
    return bundled("book") / "reference" / "results.json"
