"""Runs the commands that the pages print, where a reader with an installed copy would run them."""

import os
import platform
import re
import shlex
import subprocess
import sys

import pytest

from autograder.io.locate import bundled

pytestmark = pytest.mark.usefixtures("full")

PAGES = sorted(page for page in bundled("book").rglob("*.md") if b"```console" in page.read_bytes())

# Stands in for `switchbook`, and makes every experiment brief.
SHIM = """#!/bin/sh
if [ "$1" = run ]; then shift; set -- run --scale 0.02 "$@"; fi
exec {python} -m switchbook "$@"
"""


@pytest.fixture(scope="module")
def desk(cli, needs, tmp_path_factory):
    needs("nasm", "strace", "perf", "taskset")
    folder = tmp_path_factory.mktemp("desk")
    built = cli("programs", folder)
    assert built.returncode == 0, built.stderr
    shim = folder / "path" / "switchbook"
    shim.parent.mkdir()
    shim.write_text(SHIM.format(python=shlex.quote(sys.executable)), encoding="utf-8")
    shim.chmod(0o755)
    return folder


def commands_of(page):
    other_architecture = rf'(?s)\{{% call on\("(?!{platform.machine()}).*?endcall'
    text = re.sub(other_architecture, "", page.read_text(encoding="utf-8"))
    blocks = re.findall(r"(?s)```console\n(.*?)```", text)
    return re.findall(r"(?m)^\$ ((?:.*\\\n)*.*)", "".join(blocks))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_commands_of_a_page_work(desk, needs, page):
    commands = commands_of(page)
    assert commands
    if any("switchbook trace" in command for command in commands):
        needs(f"qemu-system-{platform.machine()}")
    script = []
    for command in commands:
        wanted = re.search(r"# exit status (\d+)", command)
        complaint = shlex.quote(f"wrong exit status: {command}")
        script += [command, f"[ $? = {wanted[1] if wanted else 0} ] || {{ echo {complaint} >&2; exit 1; }}"]
    environment = {
        **os.environ,
        "HOME": str(desk),
        "PATH": f"{desk / 'path'}{os.pathsep}{os.environ['PATH']}",
    }
    result = subprocess.run(
        ["bash", "-c", "\n".join(script)],
        cwd=desk,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr[-2000:]
