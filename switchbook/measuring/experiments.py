"""Runs experiments from the catalogue, one after another, on one CPU."""

import difflib
from collections.abc import Callable, Sequence

from autograder.errors import UserError
from autograder.results.catalogue import EXPERIMENTS, TIMELINE
from autograder.results.record import Results
from switchbook.measuring.counting import choose_tool, kept_ready
from switchbook.measuring.machine import describe_machine
from switchbook.measuring.measure import measure
from switchbook.measuring.probe import run_probe
from switchbook.measuring.recount import with_recounts
from switchbook.measuring.timeline import record_timeline
from switchbook.measuring.toolchain import Toolchain, how_to_install

NAMES = [*EXPERIMENTS, TIMELINE]


def choose_experiments(asked: Sequence[str], toolchain: Toolchain, say: Callable[[str], None]) -> list[str]:
    for name in asked:
        if name not in NAMES:
            guesses = difflib.get_close_matches(name.lower(), NAMES, n=1)
            guess = f" Did you mean {guesses[0]}?" if guesses else ""
            raise UserError(
                f"{name!r} is neither an experiment nor an exercise folder.{guess} "
                f"The experiments are: {', '.join(NAMES)}."
            )
    wanted = list(dict.fromkeys(asked or NAMES))
    possible = [name for name in wanted if toolchain.can_build(name)]
    if possible and possible != wanted:
        left_out = " and ".join(name for name in wanted if name not in possible)
        say(f"Leaving out {left_out}: nasm is missing. {how_to_install('nasm')}")
    return possible or wanted


def run_experiments(
    names: Sequence[str],
    toolchain: Toolchain,
    say: Callable[[str], None],
    *,
    cpu: int | None = None,
    scale: float = 1,
    timeout: float | None = None,
    verify: bool = False,
) -> Results:
    toolchain.build(*("pipe" if name == TIMELINE else name for name in names))
    probe = run_probe(toolchain, cpu)
    results = Results(machine=describe_machine(toolchain, probe))
    say(f"Measuring on CPU {probe.cpu} of {results.machine.describe()}")
    for number, name in enumerate(names, 1):
        progress = f"[{number:>2}/{len(names)}] {name:<14}"
        if name == TIMELINE:
            say(f"{progress} A few real switches")
            results.timeline = record_timeline(toolchain, probe.cpu)
        else:
            say(f"{progress} {EXPERIMENTS[name].title}")
            seconds, patience = EXPERIMENTS[name].seconds * scale, EXPERIMENTS[name].patience * scale
            results.runs[name] = measure(name, toolchain.command(name), probe.cpu, seconds, timeout, patience)

    if verify:
        tool = choose_tool(toolchain)
        results.recount_gaps = tool.gaps
        say(f"Counting calls and switches again, untimed, with {tool.name}")
        with kept_ready(tool):
            for number, (name, run) in enumerate(results.runs.items(), 1):
                say(f"[{number:>2}/{len(results.runs)}] {name}")
                results.runs[name] = with_recounts(run, toolchain.command(name), tool)
    return results
