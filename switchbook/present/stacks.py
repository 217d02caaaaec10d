"""What every stack holds at each step of a recording, which sees only the one that is in use."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

WORD = 8  # bytes
INTERRUPT_FRAME = ("rip", "cs", "flags", "rsp", "ss")  # what an x86-64 CPU pushes by itself, newest first
RecordedStep = Mapping[str, Any]


@dataclass(frozen=True)
class Stack:
    task: int
    kind: str  # user or kernel

    def __str__(self) -> str:
        return f"task {self.task}’s {self.kind} stack"


@dataclass(frozen=True)
class Word:
    value: str
    holds: str  # such as a register's name; empty if no instruction of the path tells


Contents = dict[Stack, tuple[Word, ...]]  # newest word first


def stack_of(step: RecordedStep) -> Stack:
    return Stack(step["stack_task"], step["stack_kind"])


def stack_contents(steps: Sequence[RecordedStep], instructions: Sequence[str]) -> Iterator[Contents]:
    """Before each step."""
    moves = [_moved(*pair, run) for pair, run in zip(pairwise(steps), instructions, strict=False)]
    names: dict[int, str] = {}

    def words(step: RecordedStep) -> tuple[Word, ...]:
        values = enumerate(step["stack_words"])
        return tuple(Word(value, names.get(_pointer(step) + WORD * n, "")) for n, value in values)

    # A waiting task filled its stack before the path began. We learn with what when it takes the words off.
    contents: Contents = {}
    for step, moved in reversed(list(zip(steps, moves, strict=False))):
        if step["stack_task"] != steps[0]["stack_task"]:
            names |= moved
            contents[stack_of(step)] = words(step)

    for before, step, moved in zip([steps[0], *steps], steps, [{}, *moves], strict=False):
        names |= moved
        if (before["stack_kind"], step["stack_kind"]) == ("kernel", "user"):
            contents[stack_of(before)] = ()  # the instruction that left it took the last words along
        contents[stack_of(step)] = words(step)
        yield dict(contents)


def _pointer(step: RecordedStep) -> int:
    return int(step["stack"], 16)


def _moved(step: RecordedStep, after: RecordedStep, instruction: str) -> dict[int, str]:
    """The names of the words that an instruction puts on a stack or takes from it, by address."""
    operation, _, operands = instruction.partition(" ")
    same_stack = stack_of(step) == stack_of(after)
    start = min(_pointer(step), _pointer(after)) if same_stack else _pointer(step)
    names: Sequence[str] = ()
    if operation in ("push", "pop"):
        names = re.findall(r"\w+", operands.removeprefix("qword"))
    elif operation in ("call", "ret") and _pointer(step) != _pointer(after):
        names = ["return address"]
    elif found := re.fullmatch(r"(.+), \[sp(?:, #(\d+))?(?:, #-\d+)?\].*", operands):
        names, start = found[1].split(", "), start + int(found[2] or 0)
    elif operation == "iretq":
        names = INTERRUPT_FRAME
    elif step["mode"] != after["mode"] and {"cs", "rsp"} <= step["changed"].keys():
        names, start = INTERRUPT_FRAME, _pointer(after)
    return {start + WORD * number: name for number, name in enumerate(names)}
