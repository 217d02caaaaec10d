"""Runs the assembler, the compiler and their companions, for either architecture."""

import platform
import shutil
from pathlib import Path

from autograder.errors import UserError
from switchbook.measuring.toolchain import how_to_install
from switchbook.process import run_process, why_it_failed


def tool(arch: str, name: str) -> str:
    """This machine's own, or the one for another architecture."""
    prefix = "" if arch == platform.machine() else f"{arch}-linux-gnu-"
    if not shutil.which(prefix + name):
        raise UserError(f"tracing for {arch} needs {prefix}{name}. {how_to_install(prefix + 'gcc')}")
    return prefix + name


def output_of(*command: str | Path, cwd: Path | None = None, doing: str) -> str:
    result = run_process(command, timeout=120, cwd=cwd)
    if result.returncode != 0:
        raise UserError(f"{doing} failed. Put right the first error below.\n{why_it_failed(result)}")
    return result.stdout
