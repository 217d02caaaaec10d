"""Runs a program that a beginner wrote, and says in plain words how it ended."""

import re
import resource
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.exercises.record import Fault
from switchbook.process import run_process

# Output goes to files of limited size, so that a printf in an endless loop cannot fill the memory.
_LIMITED = 'ulimit -c 0; ulimit -f 32768; ulimit -S -t "$1"; shift; exec "$@" >stdout 2>stderr'
_BUSY_SECONDS = 0.3  # A program that used less CPU time than this before its deadline was waiting.
_HARNESS_TIMED_OUT = 124

_ENDLESS = ("endless-loop", "ran without end. Look for a loop whose condition never changes.")
_DEADLOCK = (
    "deadlock",
    "went to sleep and never woke. It waits for something that nobody will do: check that every "
    "read or wait has its write or wake-up, and that the two sides do not both begin by waiting.",
)
_BY_SIGNAL: dict[int, tuple[str, str]] = {
    signal.SIGXCPU: _ENDLESS,
    signal.SIGXFSZ: (
        "endless-loop",
        "printed without end. Take the printf out of the loop, or end the loop.",
    ),
    signal.SIGSEGV: (
        "crash",
        "crashed (segmentation fault): it used an address that is not its own. Look for a null or unset "
        "pointer, an index beyond its array or, in assembly, a missing ret or a push without its pop.",
    ),
    signal.SIGBUS: ("crash", "crashed (bus error). Look for a pointer or a stack that is not aligned."),
    signal.SIGILL: ("crash", "crashed (illegal instruction). In assembly, look for a missing ret."),
    signal.SIGFPE: ("crash", "crashed in an integer division. Look for a divisor of zero."),
    signal.SIGABRT: ("crash", "was aborted. Look for a failed assert, a buffer overrun or a second free."),
    signal.SIGPIPE: ("crash", "wrote to a pipe or socket whose other end was closed."),
}


@dataclass(frozen=True)
class Ended:
    printed: str
    reports: list[tuple[str, str, str]]  # kind, name and text of each line from exercises/support
    fault: Fault | None


def execute(command: Sequence[str], program: Path, own_files: Collection[str], seconds: float) -> Ended:
    """Allows `seconds` on the clock, and half as much CPU time, which a busy machine does not use up."""
    limited = ["sh", "-c", _LIMITED, "sh", str(round(seconds / 2)), *command]
    with tempfile.TemporaryDirectory(dir=program.parent) as name:
        before = _cpu_seconds()
        try:
            status = run_process(limited, seconds, cwd=Path(name)).returncode
        except subprocess.TimeoutExpired:
            status = _HARNESS_TIMED_OUT
        busy = _cpu_seconds() - before > _BUSY_SECONDS
        printed, errors = (
            (Path(name) / stream).read_text("utf-8", "replace") for stream in ("stdout", "stderr")
        )

    reports = re.findall(r"^@@ (\w+) (\S+) (.*)$", errors, re.MULTILINE)
    if status == 0:
        return Ended(printed, reports, None)
    if status == _HARNESS_TIMED_OUT:
        diagnosis, what = _ENDLESS if busy else _DEADLOCK
    elif status < 0:
        diagnosis, what = _BY_SIGNAL.get(
            -status, ("crash", f"was ended by a signal ({signal.strsignal(-status)}).")
        )
    else:
        last_words = (
            errors.strip().rpartition("\n")[2].removeprefix("error: ").removeprefix(f"{program.name}: ")
        )
        diagnosis, what = "gave-up", f"stopped: {last_words[:500] or f'it exited with status {status}'}."
    addresses = [word for kind, _, text in reports if kind == "crashed" for word in text.split()]
    message = f"The program {what}{_where(program, addresses, own_files)}"
    return Ended(printed, reports, Fault(diagnosis=diagnosis, message=message))


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _where(program: Path, addresses: list[str], own_files: Collection[str]) -> str:
    if not addresses or not shutil.which("addr2line"):
        return ""
    places = run_process(["addr2line", "--basenames", "--inlines", "-e", program, *addresses], 30).stdout
    for file, line in re.findall(r"^(\S+):([1-9]\d*)", places, re.MULTILINE):
        if file in own_files:
            return f" It happened in {file}, line {line}."
    return ""
