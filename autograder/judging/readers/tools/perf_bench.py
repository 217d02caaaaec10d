"""Reads `perf bench sched pipe` and `perf bench syscall`."""

import re
from dataclasses import replace

from autograder.io.units import to_ns
from autograder.judging.claim import Claim
from autograder.judging.readers.tools import perf_stat
from autograder.judging.readers.tools.lines import LineError, decimal
from autograder.results.quantities import Quantity

SIGN = r"Running '?\w+/[\w-]+'? benchmark|usecs/op"
NOTHING_FOUND = (
    "this output of perf bench gives no time per call or round trip. "
    "Paste all that `perf bench sched pipe` or `perf bench syscall basic` prints."
)
# What a command, a heading or the line after it says about the figure that follows.
_KINDS = (
    (re.compile(r"sched[/ ]pipe|pipe operations"), Quantity.ROUND_TRIP),
    (re.compile(r"syscall[/ ](?:basic|getpgid)|getp(?:p|g)id\(\) calls"), Quantity.SYSCALL),
    (
        re.compile(r"syscall[/ ](?:fork|execve)|(?:fork|execve)\(\) calls|seccomp-notify"),
        Quantity.KERNEL_WORK,
    ),
)
_EXECUTED = re.compile(r"Executed ([0-9][0-9.,' ]{0,24}) ")
_PER_OPERATION = re.compile(r"(?<!\S)(\S+) +usecs/op")
_ONE_CPU = re.compile(r"taskset +(?:(?:-a?c|--cpu-list) *[0-9]+|(?:0x)?0*[1248]0*) ")
_ROUND_TRIP = "One operation of perf bench sched pipe is a round trip: two switches and four system calls."


def read(lines: list[str]) -> list[Claim]:
    claims: list[Claim] = []
    quantity, pinned, operations, promised = None, None, None, None
    for index, line in enumerate(lines):
        if "perf bench" in line and "counter stats" not in line:
            pinned = True if _ONE_CPU.search(line) else None
        if re.search(r"Running '?\w+/", line):
            quantity = None
        quantity = next((kind for pattern, kind in _KINDS if pattern.search(line)), quantity)
        if quantity and (executed := _EXECUTED.search(line)):
            operations, promised = float(re.sub("[^0-9]", "", executed[1])), index
        if quantity and "usecs/op" in line and (match := _PER_OPERATION.search(line)):
            ns = to_ns(decimal(match[1], index), 1e3)
            remarks = (_ROUND_TRIP,) if quantity is Quantity.ROUND_TRIP else ()
            claim = Claim(f"line {index + 1}", quantity, ns, mean=ns, tool="perf bench", remarks=remarks)
            claims.append(replace(claim, pinned=pinned, timed_ops=operations))
            operations = promised = None
    if promised is not None:
        raise LineError(promised, "the output of perf bench ends before its usecs/op. Paste all of it.")
    return _with_witness(claims, lines)


def _with_witness(claims: list[Claim], lines: list[str]) -> list[Claim]:
    """If perf stat ran around this very benchmark, its count of switches is the witness."""
    counts = [
        claim.value
        for heading, found in (perf_stat.reports(lines) if claims else ())
        for claim in found
        if "bench sched pipe" in heading and claim.quantity is Quantity.CONTEXT_SWITCHES
    ]
    trips = [claim for claim in claims if claim.quantity is Quantity.ROUND_TRIP]
    if len(counts) != 1 or counts[0] is None or len(trips) != 1 or not trips[0].timed_ops:
        return claims
    witnessed = replace(trips[0], switches_per_op=counts[0] / trips[0].timed_ops)
    return [witnessed if claim is trips[0] else claim for claim in claims]
