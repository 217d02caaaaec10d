"""Reads pasted output of perf, lmbench and strace. One paste may hold several of them.

Every module here that has `read(lines) -> list[Claim]` is a reader. With `SIGN`, a pattern for its tool's
output, and `NOTHING_FOUND`, it can also say why a paste gave no figure.
"""

import importlib
import pkgutil
import re
from types import ModuleType

from autograder.errors import UserError
from autograder.judging.claim import Claim
from autograder.judging.readers.tools.lines import LineError, clean_lines

MOST_LINES = 10_000
_FIRST = ("perf_bench", "perf_stat")  # Findings come in the readers' order, and programs may rely on it.


def _readers() -> list[ModuleType]:
    names = dict.fromkeys([*_FIRST, *(module.name for module in pkgutil.iter_modules(__path__))])
    modules = (importlib.import_module(f"{__name__}.{name}") for name in names)
    return [module for module in modules if hasattr(module, "read")]


def read_tool_output(text: str, source: str) -> list[Claim]:
    """Empty if no tool printed this."""
    if text.count("\n") > MOST_LINES:
        raise UserError(f"{source}: more than the limit of {MOST_LINES:,} lines. Paste only the summary.")
    lines, readers = clean_lines(text), _readers()
    try:
        claims = [claim for tool in readers for claim in tool.read(lines)]
    except LineError as error:
        raise UserError(f"{source}: {error}") from error
    if claims:
        return claims
    for tool in (tool for tool in readers if hasattr(tool, "SIGN")):
        for number, line in enumerate(lines, 1):
            if re.search(tool.SIGN, line):
                raise UserError(f"{source}: line {number}: nothing to judge: {tool.NOTHING_FOUND}")
    return []
