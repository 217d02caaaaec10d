"""Reads pasted output of perf, lmbench and strace. One paste may hold several of them."""

import re

from autograder.errors import UserError
from autograder.judging.claim import Claim
from autograder.judging.readers.tools import lmbench, perf_bench, perf_stat, strace
from autograder.judging.readers.tools.lines import LineError, clean_lines

MOST_LINES = 10_000


def read_tool_output(text: str, source: str) -> list[Claim]:
    """Empty if no tool printed this."""
    if text.count("\n") > MOST_LINES:
        raise UserError(f"{source}: more than the limit of {MOST_LINES:,} lines. Paste only the summary.")
    lines = clean_lines(text)
    try:
        claims = [claim for tool in (perf_bench, perf_stat, lmbench, strace) for claim in tool.read(lines)]
    except LineError as error:
        raise UserError(f"{source}: {error}") from error
    if not claims:
        for tool in (perf_stat, perf_bench, lmbench):
            if number := next((n for n, line in enumerate(lines, 1) if re.search(tool.SIGN, line)), None):
                raise UserError(f"{source}: line {number}: nothing to judge: {tool.NOTHING_FOUND}")
    return claims
