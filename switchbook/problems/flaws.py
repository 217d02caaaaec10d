"""Short lab reports to referee. Most hold one mistake, which their own figures give away."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

from autograder.io.formatting import format_ns, rounded
from autograder.results.quantities import Quantity
from autograder.sections import Section
from switchbook.problems.model import Part, Problem, Table, about, draw, exact


@dataclass(frozen=True)
class Row:
    what: str
    quantity: Quantity
    ns: float
    switches: float = 0


@dataclass(frozen=True)
class Report:
    method: str
    claim: Row
    controls: tuple[Row, ...]
    diagnosis: str | None
    """The grader's name for the mistake, or None if the report is sound."""
    verdict: str
    evidence: str
    remedy: str
    section: Section


def _controls(random: Random) -> tuple[Row, Row, Row]:
    syscall = draw(random, 90, 320)
    return (
        Row("a function call", Quantity.FUNCTION_CALL, draw(random, 1.1, 1.9, 2)),
        Row("getppid, from assembly", Quantity.SYSCALL, syscall),
        Row("a write and a read, one process", Quantity.PIPE_SELF, rounded(syscall * draw(random, 3, 3.8))),
    )


def sound(random: Random) -> Report:
    _, syscall, alone = _controls(random)
    trip = Row("a round trip", Quantity.ROUND_TRIP, rounded(2 * (alone.ns + draw(random, 900, 2200))), 2)
    claim = Row("one context switch", Quantity.SWITCH, rounded(trip.ns / 2 - alone.ns), 1)
    return Report(
        "We passed a byte to and fro between two processes on one CPU, and worked out the cost of a switch.",
        claim,
        (trip, alone, syscall),
        None,
        "Yes, as far as the figures can show.",
        f"The kernel counted two switches to a round trip, and {exact(trip.ns)} ÷ 2 − {exact(alone.ns)} "
        f"= {exact(trip.ns / 2 - alone.ns)} ns.",
        "Nothing must change. They should say that this is the direct cost, with warm caches, and give its "
        "spread.",
        Section.EVIDENCE,
    )


def not_halved(random: Random) -> Report:
    report = sound(random)
    trip, alone, syscall = report.controls
    return replace(
        report,
        claim=replace(report.claim, ns=trip.ns, switches=2),
        controls=(alone, syscall),
        diagnosis="not-halved",
        verdict="No: it is a whole round trip.",
        evidence="The kernel counted two switches for each one claimed: there and back.",
        remedy=f"Halve it and subtract the control: {exact(trip.ns)} ÷ 2 − {exact(alone.ns)} "
        f"gives {format_ns(trip.ns / 2 - alone.ns)}.",
        section=Section.ROUND_TRIP,
    )


def unit_slip(random: Random) -> Report:
    report = sound(random)
    return replace(
        report,
        claim=replace(report.claim, ns=report.claim.ns / 1000),
        diagnosis="unit-slip",
        verdict="No: microseconds are given as nanoseconds.",
        evidence=f"A switch cannot cost less than entering the kernel. {report.evidence}",
        remedy=f"Correct the unit: {format_ns(report.claim.ns)}.",
        section=Section.UNITS,
    )


def lonely_yield(random: Random) -> Report:
    _, syscall, alone = _controls(random)
    return Report(
        "We called sched_yield a million times on an idle machine, and divided the time by a million.",
        Row("one context switch", Quantity.SWITCH, rounded(syscall.ns * draw(random, 1.4, 2.2))),
        (syscall, alone),
        "no-switch",
        "No: nothing was switched.",
        "The kernel counted no switches. With nobody to yield to, the call returns to its caller.",
        "Pin a second task to the same CPU, and divide by the switches that the kernel counts.",
        Section.YIELDING,
    )


def sleep_as_switch(random: Random) -> Report:
    _, syscall, alone = _controls(random)
    claim = Row("one context switch", Quantity.SWITCH, draw(random, 52500, 57500), 1)
    return Report(
        "We timed a loop of nanosleep calls, each for 1 ns, and divided by the number of calls.",
        claim,
        (syscall, alone),
        "timer-slack",
        "No: it is nearly all waiting.",
        f"The task did leave the CPU, but {format_ns(claim.ns)} is just over the default timer slack of 50 "
        "µs, by which the kernel may delay a timer.",
        "Use a ping-pong, in which a partner does the waking and no timer is involved.",
        Section.TIMER_SLACK,
    )


def cached_call(random: Random) -> Report:
    function, syscall, _ = _controls(random)
    claim = Row("one system call (getpid)", Quantity.SYSCALL, rounded(function.ns * draw(random, 1.4, 2), 2))
    return Report(
        "We called getpid through an old C library a million times, and divided the time by a million.",
        claim,
        (function, syscall),
        "cached-call",
        "No: the call never entered the kernel.",
        f"It costs little more than a function call, and getppid costs {about(syscall.ns / claim.ns, 2)} "
        "times as much for the same work. The library answered from memory.",
        "Force the call with syscall(SYS_getpid), and count the calls with strace in a separate run.",
        Section.PID_CACHE,
    )


def traced(random: Random) -> Report:
    function, _, _ = _controls(random)
    claim = Row("one system call (getppid)", Quantity.SYSCALL, draw(random, 18000, 38000), 2)
    return Report(
        "We timed a loop of getppid calls. In the same run, another tool confirmed the number of calls.",
        claim,
        (function,),
        "traced",
        "No: it is the cost of the tool.",
        "getppid never waits, yet the task was switched out twice in every call. A tracer such as strace "
        "stops it on the way in and on the way out.",
        "Count in one run, and time in another with no tracer.",
        Section.SETUP_TIMED,
    )


REPORTS: tuple[Callable[[Random], Report], ...] = (
    sound,
    not_halved,
    unit_slip,
    lonely_yield,
    sleep_as_switch,
    cached_call,
    traced,
)


def draw_reports(random: Random, count: int = 3) -> list[Report]:
    return [make(random) for make in random.sample(REPORTS, count)]


def as_problem(report: Report) -> Problem:
    rows = (replace(report.claim, what=f"Claim: {report.claim.what}"), *report.controls)
    return Problem(
        "Spot the flaw, if there is one",
        f"From a lab report: “{report.method}” All rows are from one machine. The last column is the "
        "kernel's count of switches, divided by the operations claimed.",
        Table(
            ("Operation", "Time (ns)", "Switches for each"),
            tuple((row.what, exact(row.ns), f"{row.switches:.2f}") for row in rows),
        ),
        (
            Part("Can the claim stand? Argue from the figures.", report.verdict, report.evidence, marks=2),
            Part("What should the authors do?", report.remedy, ""),
        ),
        report.section,
    )
