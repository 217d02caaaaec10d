"""The direct and the indirect cost of a switch, by Li, Ding and Shen's subtraction."""

from dataclasses import dataclass
from random import Random

from autograder.io.formatting import format_ns
from autograder.sections import Section
from switchbook.problems.model import Part, Problem, Table, about, draw, exact

LINE_BYTES = 64
ROUNDS = (2000, 4000, 5000, 20000, 50000)


@dataclass(frozen=True)
class Timing:
    """A ping-pong and its control, each run for the same number of rounds."""

    rounds: int
    pair_ms: float
    alone_ms: float

    @classmethod
    def of(cls, rounds: int, work_ns: float, switch_ns: float) -> "Timing":
        return cls(
            rounds, round(2 * (work_ns + switch_ns) * rounds / 1e6, 2), round(work_ns * rounds / 1e6, 2)
        )

    @property
    def half_ns(self) -> float:
        return self.pair_ms * 1e6 / self.rounds / 2

    @property
    def control_ns(self) -> float:
        return self.alone_ms * 1e6 / self.rounds

    @property
    def switch_ns(self) -> float:
        return self.half_ns - self.control_ns

    @property
    def working(self) -> str:
        return (
            f"{exact(self.pair_ms)} ms ÷ {exact(2 * self.rounds)} "
            f"− {exact(self.alone_ms)} ms ÷ {exact(self.rounds)}"
            f" = {exact(self.half_ns)} ns − {exact(self.control_ns)} ns = {exact(self.switch_ns)} ns."
        )


def direct(random: Random) -> Problem:
    timing = Timing.of(random.choice(ROUNDS), draw(random, 350, 1100), draw(random, 700, 2400))
    rounds = timing.rounds
    switches, strays = 2 * rounds + random.randrange(2, 9), random.randrange(4)
    gain = timing.half_ns / timing.control_ns
    return Problem(
        "The direct cost of a switch",
        "Two processes, pinned to one CPU, pass a byte to and fro through two pipes. In one round each of "
        "them writes once and reads once. In one round of the control, a single process writes a byte to a "
        "pipe and reads it back. The counts of switches are the kernel's, summed over the processes.",
        Table(
            ("Loop", "Rounds", "Time (ms)", "Switches"),
            (
                ("Two processes", exact(rounds), exact(timing.pair_ms), exact(switches)),
                ("Control", exact(rounds), exact(timing.alone_ms), exact(strays)),
            ),
        ),
        (
            Part(
                "How many switches does one round of the two processes take?",
                f"{about(switches / rounds)} switches",
                f"{exact(switches)} ÷ {exact(rounds)}. The few left over are other tasks taking the CPU.",
            ),
            Part(
                "What does one switch cost, without the system calls around it?",
                format_ns(timing.switch_ns),
                "Half a round is a write, a read and a switch; the control is the write and the read. "
                f"{timing.working}",
                marks=3,
                slip=f"{format_ns(2 * timing.half_ns - timing.control_ns)} does not halve the round; "
                f"{format_ns(timing.half_ns - timing.control_ns / 2)} halves the control as well.",
            ),
            Part(
                "One thread now does the work of both processes, with the same calls and no switch. "
                "How many times as fast is it?",
                f"{about(gain)} times",
                f"It keeps the calls and saves the switch: {exact(timing.half_ns)} ÷ "
                f"{exact(timing.control_ns)}.",
            ),
        ),
        Section.DIRECT_COST,
    )


def indirect(random: Random) -> Problem:
    l2_kib = random.choice((256, 512, 1024))
    kib = l2_kib * random.choice((6, 7)) // 8
    lines = kib * 1024 // LINE_BYTES
    rounds, calls_ns, switch_ns = random.choice(ROUNDS[:3]), draw(random, 350, 1100), draw(random, 1200, 2400)
    bare = Timing.of(rounds, calls_ns, switch_ns)
    laden = Timing.of(rounds, calls_ns + lines * draw(random, 1, 2), switch_ns + lines * draw(random, 1.2, 3))
    refill = laden.switch_ns - bare.switch_ns
    return Problem(
        "The indirect cost of a switch",
        "Two processes on one CPU pass a byte to and fro, with two switches to a round. Each walks through "
        "an array of its own before it passes the byte on. In a round of the control, one process walks "
        f"one array, writes and reads, and is not switched out. Each loop runs for {exact(rounds)} rounds. "
        f"The L2 cache holds {exact(l2_kib)} KiB in lines of {LINE_BYTES} bytes.",
        Table(
            ("Each array (KiB)", "Two processes (ms)", "Control (ms)"),
            tuple(
                (exact(size), exact(t.pair_ms), exact(t.alone_ms)) for size, t in ((0, bare), (kib, laden))
            ),
        ),
        (
            Part("What is the direct cost of a switch?", format_ns(bare.switch_ns), bare.working),
            Part(
                f"What is its indirect cost with arrays of {exact(kib)} KiB?",
                format_ns(refill),
                f"The total cost is {laden.working} Take the direct cost from that: {exact(refill)} ns.",
                marks=2,
                slip=f"{format_ns(laden.switch_ns)} is the total, which still holds the direct cost; "
                f"{format_ns(laden.half_ns - bare.half_ns)} charges the walk itself to the switch.",
            ),
            Part(
                "How much is that for each cache line of one array?",
                format_ns(refill / lines),
                f"{exact(refill)} ns ÷ ({exact(kib)} × {exact(1024)} ÷ {LINE_BYTES} = {exact(lines)} lines).",
            ),
            Part(
                "Beyond what size of array should the L2 cache make the indirect cost climb, and why?",
                f"{exact(l2_kib // 2)} KiB",
                "Up to half of the cache both arrays fit. Beyond that, each walk evicts some of the other "
                "array, while the control's single array still fits.",
                slip=f"{exact(l2_kib)} KiB is where the control starts to miss as well.",
            ),
        ),
        Section.INDIRECT_COST,
    )
