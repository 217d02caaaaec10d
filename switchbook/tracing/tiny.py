"""Traces our own kernel, as it runs its demonstration."""

import re
import tempfile
from bisect import bisect_right
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import UserError
from switchbook.places import workshop
from switchbook.tracing.building import output_of, tool
from switchbook.tracing.emulator import emulated
from switchbook.tracing.steps import PAGE, Step, Stepper, Symbols, Trace, in_user_mode

SECONDS = 10


@dataclass(frozen=True)
class Route:
    """The labels to pass, in order. The path starts at the last."""

    labels: tuple[str, ...]
    traps: bool = True


# By the third yield, both tasks have run before, so the switch is an ordinary one.
ROUTES = {
    "syscall": Route(("at_getpid",)),
    "vdso": Route(("at_vdso",), traps=False),
    "switch": Route(("counting_process", *["at_yield"] * 3)),
    "thread_switch": Route(("counting_thread", *["at_yield"] * 3)),
    "preempt": Route(("spinner", "timer_entry", "timer_entry")),
}


def build_kernel(arch: str, out: Path, isolated: bool = False, root: Path | None = None) -> Path:
    """`root` holds asm/."""
    kernel = out / (f"{arch}-isolated" if isolated else arch)
    tool(arch, "ld")
    make = ["env", "-u", "MAKEFLAGS", "make", "-s", "-f", "asm/kernel.mk"]
    output_of(*make, f"OUT={out}", kernel, cwd=root or workshop(), doing="Building the kernel")
    return kernel


def trace_tiny(path: str, arch: str, isolated: bool = False, kernel: Path | None = None) -> Trace:
    route = ROUTES[path]
    with tempfile.TemporaryDirectory() as folder:
        kernel = kernel or build_kernel(arch, Path(folder), isolated)
        listed = output_of(tool(arch, "nm"), kernel.absolute(), doing=f"Reading the labels of {kernel}")
        # Local labels have a dot, and belong to the function before them.
        symbols = Symbols(line for line in listed.splitlines() if re.search(r" [^aA] \w+$", line))
        if missing := [label for label in route.labels if label not in symbols.addresses]:
            raise UserError(f"the kernel has no label {missing[0]}, which `{path}` needs. See its demo file.")
        with emulated(
            arch, ["-kernel", kernel], SECONDS, "`make kernel-gdb` lets you step through it."
        ) as stub:
            for label in route.labels:
                stub.run_to(symbols.addresses[label])
            steps = _steps(Stepper(stub, arch, symbols.around, with_stacks=True), route)
        _add_source(steps, arch, kernel)
    _add_stack_owners(steps, Symbols(listed.splitlines()).addresses)
    return Trace("our own kernel" + ", with page-table isolation" * isolated, arch, path, steps)


def _steps(stepper: Stepper, route: Route) -> list[Step]:
    first = stepper.look()
    if not route.traps:
        return stepper.until(lambda step: step.function == first.function)
    before = None if in_user_mode(first) else stepper.interrupted()
    return [*filter(None, [before]), *stepper.until(in_user_mode)]


def _add_stack_owners(steps: list[Step], addresses: dict[str, int]) -> None:
    user_stacks, kernel_stacks = addresses["USER_STACKS"], addresses["kernel_stacks"]
    for step in steps:
        if step.stack > user_stacks:
            step.stack_kind, step.stack_task = "user", (step.stack - 1 - user_stacks) // (2 * PAGE)
        else:
            step.stack_kind, step.stack_task = "kernel", (step.stack - 1 - kernel_stacks) // PAGE


def _add_source(steps: list[Step], arch: str, kernel: Path) -> None:
    # addr2line loses its way in NASM's tables.
    table = output_of(tool(arch, "readelf"), "-WwL", kernel, doing="Finding the source lines")
    places = {int(at, 16): (name, int(n)) for name, n, at in re.findall(r"(?m)^(\S+) +(\d+) +(0x\w+)", table)}
    starts = sorted(places)
    for step in steps if places else ():
        name, number = places[starts[bisect_right(starts, step.pc) - 1]]
        file = workshop() / "asm" / arch / "kernel" / Path(name).name
        if file.is_file():
            lines = file.read_text(encoding="utf-8", errors="replace").split("\n")
            step.line, step.source = f"{file.name}:{number}", "".join(lines[number - 1 : number])
