"""The instructor's guide and the demonstrations, held to the assignments and programs that they describe."""

import os
import platform
import re
import subprocess
import sys
from pathlib import Path

import pytest

from autograder.exercises.library import built_in_folders, load_exercise
from autograder.exercises.questions import Explanation
from autograder.sections import CHAPTERS
from switchbook.problems.sheet import TOPICS, Sheet

GUIDE = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")


def test_every_written_answer_has_a_rubric_with_a_point_for_each_mark():
    rows = re.findall(r"^\| `(\d\d-[\w-]+)` \| `(\w+)` \| (\d+) \| (.*?) \|", GUIDE, re.MULTILINE)
    asked = {
        (name, question.key): question.marks
        for name, folder in built_in_folders().items()
        for question in load_exercise(folder).questions
        if isinstance(question, Explanation)
    }
    assert {(name, key): int(marks) for name, key, marks, _ in rows} == asked
    assert {(name, key): len(re.findall(r"\(\d\)", points)) for name, key, _, points in rows} == asked


@pytest.mark.parametrize("topic", TOPICS)
def test_the_marks_of_each_topic(topic):
    marks = sum(problem.marks for problem in Sheet("any", topics=[topic]).problems)
    assert re.search(rf"^\| `{topic}` \| [^|]* \| {marks} \|", GUIDE, re.MULTILINE)


@pytest.mark.parametrize("name", CHAPTERS.values())
@pytest.mark.usefixtures("full")
def test_the_demonstration_runs(name, toolchain, needs, tmp_path):
    pytest.importorskip("yaml")
    from switchbook.slides.outline import read_outline

    (demo,) = (slide.demo for slide in read_outline(name).slides if slide.demo)
    script = "\n".join(demo.commands).replace("taskset -c 0", f"taskset -c {min(os.sched_getaffinity(0))}")
    needs("bash", *(tool for tool in ("strace", "taskset", "lscpu") if tool in script))
    if "switchbook trace" in script:
        needs(f"qemu-system-{platform.machine()}")
    for program in re.findall(r"build/bin/([\w/]+)", script):
        link = tmp_path / "build" / "bin" / program
        link.parent.mkdir(parents=True, exist_ok=True)
        if not link.exists():
            toolchain.build(program)
            link.symlink_to(toolchain.command(program)[-1])
    # The mistakes are meant to fail the check, with status 1.
    setup = f'set -e\nswitchbook() {{ "{sys.executable}" -m switchbook "$@" || [ $? = 1 ]; }}\n'
    done = subprocess.run(
        ["bash", "-c", setup + script], cwd=tmp_path, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    for word in re.findall(r"`(\w+)`", demo.watch):
        assert word in done.stdout + done.stderr
