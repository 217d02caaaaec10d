"""What a figure can claim to be: a quantity that the grader knows, or any other word."""

import re
from enum import Enum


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


class OwnQuantity(str):
    """A time that the grader knows nothing about, such as an instructor's `page_fault`. It has no range."""

    @property
    def value(self) -> str:
        return str(self)


AnyQuantity = Quantity | OwnQuantity
WORD = "[A-Za-z][A-Za-z0-9_-]{0,39}"
_KNOWN = {quantity.value: quantity for quantity in Quantity}


def quantity_called(word: object) -> AnyQuantity:
    if not (isinstance(word, str) and re.fullmatch(WORD, word)):
        raise ValueError("a quantity is one word of at most 40 letters, digits and _, such as page_fault")
    return _KNOWN.get(word) or OwnQuantity(word)
