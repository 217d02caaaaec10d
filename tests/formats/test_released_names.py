"""Every name and option that was released can still be used as it was."""

import importlib
import json
import subprocess
import sys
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


def test_an_old_path_gives_the_very_module_and_all_its_names():
    exec("from autograder.estimate import *", names := {})
    assert {"summarise", "BLOCKS", "samples_ns"} <= names.keys()
    assert imported("autograder.rules.base") is imported("autograder.judging.rules.base")
    with pytest.raises(ModuleNotFoundError, match="no_such"):
        importlib.import_module("autograder.rules.no_such")


def test_a_package_still_leads_to_its_old_modules():
    code = (
        "import switchbook.cli, autograder.judge; from autograder.readers.tools import *; read_tool_output;"
        "autograder.record.Run, autograder.readers.text.decode, switchbook.streams.make_output_tolerant"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_an_old_path_runs_as_a_program():
    printed = subprocess.check_output([sys.executable, "-m", "autograder.schema"])
    assert json.loads(printed)["title"] == "Results"


def test_retired_names_still_do_their_job():
    from autograder.classroom.scratch import Scratch
    from switchbook.charts.ratio import Ratio, bounds, differ, ratio_of

    from autograder.classroom.attempts import read_attempt
    from autograder.classroom.store import Upload
    from switchbook.charts import Point

    assert Scratch().put([1]).get() == [1]
    attempt = read_attempt(Upload("a"), (FILES / "submission.zip").read_bytes, None, Scratch())
    assert attempt.kept_prose.get() == attempt.prose and attempt.score.points == 18
    dear, cheap = Point(8, low=6, high=10), Point(2)
    assert (ratio_of(dear, cheap), bounds(cheap), differ(dear, cheap)) == (Ratio(4, 3, 5), (2, 2), True)
