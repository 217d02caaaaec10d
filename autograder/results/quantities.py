"""What a figure can claim to be, and how times are written."""

from enum import Enum

TIME_UNITS = (("s", 1e9), ("ms", 1e6), ("µs", 1e3), ("ns", 1))  # and their nanoseconds


class Quantity(str, Enum):
    FUNCTION_CALL = "function_call"
    TIMER_READ = "timer_read"  # the counter
    SYSCALL = "syscall"  # a cheap real one
    GETPID_LIBC = "getpid_libc"
    CLOCK_READ = "clock_read"  # through libc or the vDSO, by whichever path
    CLOCK_SYSCALL = "clock_syscall"
    YIELD_ALONE = "yield_alone"
    SLEEP_ZERO = "sleep_zero"
    PIPE_SELF = "pipe_self"  # a write and a read in one process
    ROUND_TRIP = "round_trip"  # two hand-offs
    SWITCH = "switch"  # one, with or without its system calls
    SWITCH_TOTAL = "switch_total"  # with the cache refill
    SWITCH_INDIRECT = "switch_indirect"  # the cache refill alone
    USER_SWITCH = "user_switch"
    USER_WORK = "user_work"  # any other work in user mode, from an empty loop to filling a page
    KERNEL_WORK = "kernel_work"  # any other mix of system calls, such as open with close
    QUEUE_WAIT = "queue_wait"  # time that includes waiting while other tasks hold the CPU
    CONTEXT_SWITCHES = "context_switches"  # this and the next two come from tools
    SYSCALLS = "syscalls"
    ELAPSED = "elapsed"


def format_ns(ns: float) -> str:
    """A time to three significant digits in the unit that suits it, such as `6.71 µs`."""
    ns = rounded(ns)
    unit, size = time_unit_for(ns)
    return f"{_three_digits(ns / size)} {unit}"


def time_unit_for(ns: float) -> tuple[str, float]:
    """The largest of which that time holds at least one."""
    return next((step for step in TIME_UNITS if abs(ns) >= step[1]), TIME_UNITS[-1])


def rounded(number: float, digits: int = 3) -> float:
    """To that many significant digits."""
    return float(f"{number:.{digits}g}")


def _three_digits(number: float) -> str:
    decimals = 0 if abs(number) >= 100 or number == 0 else 1 if abs(number) >= 10 else 2
    return f"{number:.{decimals}f}"
