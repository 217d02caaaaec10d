from xml.etree import ElementTree

import pytest

from autograder.io.locate import bundled
from switchbook.present.diagrams import THEMES, read_diagram
from switchbook.present.listings import ARCHITECTURES, assembly_path, read_listing


def test_a_c_function_comes_whole_with_its_comment_and_nothing_else():
    lines = read_listing("c/common/controls.h", "getppid_calls").text.splitlines()
    assert lines[0].startswith("/*")
    assert [line for line in lines if line in ("{", "}")] == ["{", "}"]
    assert lines[-1] == "}"


def test_a_macro_runs_to_its_last_continued_line():
    text = read_listing("c/calls.c", "LOOP").text
    assert "#define LOOP" in text
    assert text.endswith("}")


def test_a_name_that_is_only_used_is_not_a_definition():
    with pytest.raises(LookupError):
        read_listing("c/pipe.c", "add_loop")


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_an_assembly_routine_keeps_its_local_labels_and_stops_before_the_next(architecture):
    text = read_listing(assembly_path(architecture, "loops"), "syscall_loop").text
    assert "long syscall_loop(long count)" in text
    assert text.endswith("ret")
    assert "call_loop:" not in text.replace("syscall_loop:", "")


@pytest.mark.parametrize("name", sorted(path.stem for path in (bundled("book") / "diagrams").glob("*.svg")))
def test_a_diagram_has_alt_text_and_takes_its_colours_from_the_theme(name):
    diagram = read_diagram(name)
    assert len(diagram.alt) > 60
    assert not any(own in diagram.source for own in ('fill="#', 'stroke="#', "<style"))
    assert len({ElementTree.fromstring(diagram.svg(theme)).findtext("{*}style") for theme in THEMES}) == len(
        THEMES
    )
