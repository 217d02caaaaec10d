"""From ticks of a counter to nanoseconds and cycles."""

import math
from random import Random

from autograder.io.formatting import format_ns, rounded
from autograder.sections import Section
from switchbook.problems.model import Part, Problem, Table, about, draw, exact


def conversion(random: Random) -> Problem:
    counter_ghz = random.randrange(18, 33) / 10
    core_ghz = round(counter_ghz + random.randrange(8, 18) / 10, 1)
    interval_ms = random.choice((20, 40, 50, 200, 250))
    calibration = round(counter_ghz * interval_ms * 1e6)
    calls = random.choice((200, 400, 500, 2000, 5000))
    ticks = rounded(calls * draw(random, 70, 420) * counter_ghz, 4)
    each = ticks / calls
    ns = each / counter_ghz
    return Problem(
        "Ticks, nanoseconds and cycles",
        "A program calibrates the time-stamp counter of an x86-64 laptop against the kernel's clock, and "
        f"then times a batch of system calls. The core runs at a steady {core_ghz} GHz throughout.",
        Table(
            ("Reading", "Value"),
            (
                ("Calibration, on the kernel's clock (ms)", exact(interval_ms)),
                ("Calibration, on the counter (ticks)", exact(calibration)),
                ("Calls in the batch", exact(calls)),
                ("The batch, on the counter (ticks)", exact(ticks)),
            ),
        ),
        (
            Part(
                "At what rate does the counter tick?",
                f"{counter_ghz} GHz",
                f"{exact(calibration)} ticks ÷ {exact(interval_ms * 1e6)} ns = {counter_ghz} ticks per ns.",
            ),
            Part(
                "How long does one call take?",
                format_ns(ns),
                f"{exact(ticks)} ÷ {exact(calls)} = {exact(each)} ticks per call, and "
                f"{exact(each)} ÷ {counter_ghz} = {about(ns, 4)} ns.",
                marks=2,
                slip=f"{format_ns(each / core_ghz)} divides by the core's rate, which the counter ignores.",
            ),
            Part(
                "How many cycles of the core is that?",
                f"{about(ns * core_ghz)} cycles",
                f"{about(ns, 4)} ns × {core_ghz} cycles per ns.",
                slip=f"{about(each)} takes ticks for cycles.",
            ),
            Part(
                "On battery the core runs at half the speed, and a call takes as many cycles as before. "
                "How many ticks does it take now?",
                f"{about(2 * each)} ticks",
                f"The call lasts twice as long and the counter keeps its rate: 2 × {exact(each)}.",
            ),
        ),
        Section.TICKS,
    )


def resolution(random: Random) -> Problem:
    mhz = random.choice((19.2, 24, 25, 50, 54))
    step = 1000 / mhz
    fewer, longer = random.randrange(3, 8), random.randrange(250, 880, 10)
    tally = {fewer: 1000 - longer, fewer + 1: longer}
    mean = fewer + longer / 1000
    cheap_ns = random.choice((1.5, 3, 3.5, 7))
    percent = random.choice((0.5, 1, 2))
    needed = step / (percent / 100)
    return Problem(
        "A coarse counter",
        f"The counter of an AArch64 board runs at {mhz} MHz and advances one tick at a time. A program times "
        "a thousand system calls, each alone, starting at random moments. Neglect the cost of reading the "
        "counter.",
        Table(("Ticks read", "Calls"), tuple((exact(ticks), exact(calls)) for ticks, calls in tally.items())),
        (
            Part("How long is one tick?", format_ns(step), f"1 ÷ {mhz} MHz = {about(step, 4)} ns."),
            Part(
                "Suppose that every call takes the same time. What is that time, and why do the readings "
                "differ?",
                format_ns(mean * step),
                "A call spans one more tick or one fewer, depending on where between two ticks it starts. "
                f"The mean is ({fewer} × {tally[fewer]} + {fewer + 1} × {longer}) ÷ {exact(1000)} = "
                f"{exact(mean)} ticks, and {exact(mean)} × {about(step, 4)} = {about(mean * step, 4)} ns.",
                marks=2,
                slip=f"{format_ns(fewer * step)} is the least reading, which is shorter than any call was.",
            ),
            Part(
                f"A function call takes about {cheap_ns} ns. How many must a batch hold for one tick to be "
                f"at most {percent}% of it?",
                f"{exact(math.ceil(needed / cheap_ns))} calls",
                f"The batch must last {about(step, 5)} ns ÷ {percent / 100} = {about(needed, 5)} ns. "
                f"Divide by {cheap_ns} ns and round up.",
                marks=2,
            ),
        ),
        Section.RESOLUTION,
    )
