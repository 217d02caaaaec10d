"""One figure of the made-up report: what its author claims, and the evidence that is printed with it."""

from dataclasses import dataclass

from autograder.io.formatting import format_ns
from autograder.judging.diagnoses import Diagnosis
from autograder.results.quantities import Quantity


@dataclass(frozen=True)
class Figure:
    quantity: Quantity
    title: str
    method: str
    operations: int  # by the author's reckoning; the other counts are the kernel's
    wall_us: int
    cpu_us: int
    syscalls: int
    failed: int
    switches: int
    cpus: int
    ns: float
    ticks: int | None = None
    flaw: Diagnosis | None = None

    @property
    def result(self) -> str:
        return format_ns(self.ns)

    @property
    def evidence(self) -> list[tuple[str, str]]:
        rows = [
            ("Operations, as I reckon them", f"{self.operations:,}"),
            ("Wall time, µs", f"{self.wall_us:,}"),
            ("CPU time of all tasks, µs", f"{self.cpu_us:,}"),
            ("System calls counted", f"{self.syscalls:,}"),
            ("Calls that failed", f"{self.failed:,}"),
            ("Switches counted", f"{self.switches:,}"),
            ("Number of CPUs that it ran on", str(self.cpus)),
        ]
        return [*rows, ("Ticks of the counter", f"{self.ticks:,}")] if self.ticks else rows
