import os
import re
import subprocess
from pathlib import Path

import pytest

from autograder.io.locate import bundled
from autograder.judging.rules.base import RULES
from autograder.judging.rules.manual import with_tables

PAGE = (Path(__file__).parents[2] / "docs/grader.md").read_text(encoding="utf-8")
GALLERY = dict(re.findall(r"\| `(\w+)` \|.*\| `([a-z-]+)` \|", PAGE.partition("## The mistake gallery")[2]))


def test_the_manual_lists_every_program_and_every_rule():
    assert GALLERY.keys() == {path.stem for path in (bundled("c") / "mistakes").glob("*.c")}
    assert all(rule.reason for rules in RULES.values() for rule in rules)
    assert with_tables(PAGE) == PAGE, "run: python -m autograder.judging.rules.manual docs/grader.md"


@pytest.mark.parametrize(("name", "diagnosis"), GALLERY.items())
def test_real_output_gets_the_diagnosis_that_the_manual_promises(toolchain, judge, name, diagnosis):
    if name == "failed_pinning" and len(os.sched_getaffinity(0)) == 1:
        pytest.skip("with one CPU the failure does no harm")
    toolchain.build(f"mistakes/{name}")
    command = toolchain.command(f"mistakes/{name}")
    assert b"Wrong on purpose" in subprocess.check_output([*command, "--help"])
    wrong, *controls = judge(subprocess.check_output(command, timeout=120))
    if name == "yield_alone" and wrong.switches_per_op > 0.5:
        pytest.skip("on this busy machine the yields were not alone")
    if name == "sleep_as_switch" and wrong.value > 135_000:
        pytest.skip("on this busy machine every sleep also waited in the run queue")
    assert wrong.verdict != "plausible" and diagnosis in wrong.diagnoses[:2]
    assert controls and all(control.verdict != "implausible" for control in controls)
