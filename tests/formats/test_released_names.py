"""Every name and option that was released can still be used as it was."""

import importlib
import json
from pathlib import Path

import pytest
import typer

from switchbook.cli import build_app
from tests.formats import observations

FILES = Path(__file__).with_name("version-1")
NAMES = json.loads((FILES / "names.json").read_bytes())
MODULES = [name for name in NAMES if ":" not in name]
EXTRAS = {"bs4", "docutils", "fontTools", "jupyter_book", "pptx", "pypdf", "sphinx", "yaml"}


def imported(name):
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if error.name not in EXTRAS:
            raise
        pytest.skip(f"needs {error.name}")


def accepts(now, released):
    """Whether each call that fitted the released parameters fits the present ones."""
    if released in (None, ["**data"]) or now == ["**data"]:
        return True

    def split(words):
        stars = [n for n, word in enumerate(words) if word.startswith("*")]
        return words[: stars[0]] if stars else words, [word for word in words if word != "*"]

    (old_order, old), (new_order, new) = split(released), split(now)
    return (
        [word.rstrip("=") for word in new_order[: len(old_order)]] == [word.rstrip("=") for word in old_order]
        and all(word in new or f"{word}=" in new for word in old)
        and all(word in old or word.endswith("=") or word.startswith("*") for word in new)
    )


@pytest.mark.parametrize(
    ("now", "fits"),
    [("a b= c=", True), ("a= b=", True), ("a b", False), ("b= a=", False), ("a", False), ("a b= * c", False)],
)
def test_the_comparison_of_parameters(now, fits):
    assert accepts(now.split(), ["a", "b="]) is fits


def test_the_list_is_whole():
    assert len(NAMES) - len(MODULES) == 614


@pytest.mark.parametrize("name", MODULES)
def test_a_module_keeps_its_names(name):
    module = imported(name)
    assert [constant for constant in NAMES[name] if not hasattr(module, constant)] == []
    for key, shape in NAMES.items():
        if not key.startswith(f"{name}:"):
            continue
        thing = getattr(module, key.partition(":")[2])
        assert accepts(observations.parameters(thing), shape["call"]), key
        fields = {
            field for base in getattr(thing, "__mro__", []) for field in getattr(base, "__annotations__", {})
        }
        for member, call in shape.get("members", {}).items():
            assert member in fields or hasattr(thing, member), f"{key}.{member}"
            if call is not None:
                assert accepts(observations.parameters(getattr(thing, member)), call), f"{key}.{member}"


def test_every_option_stays():
    now = observations.options(typer.main.get_command(build_app([])))
    for command, released in json.loads((FILES / "options.json").read_bytes()).items():
        for word, kind in released.items():
            assert now[command].get(word) in (kind, kind.removesuffix(" required")), f"{command} {word}"
        added = {word: kind for word, kind in now[command].items() if word not in released}
        assert not any(kind.endswith("required") for kind in added.values()), command
