"""The kernel's lines about its mitigations, in plain words."""

import re

# From the kernel's Documentation/admin-guide/hw-vuln. The dearest for a system call come first.
MEANINGS = {
    r"\bPTI\b": "changes page tables on every entry and exit",
    r"(?<!Automatic )(?<!Enhanced )\bIBRS\b(?!: )": "restricts guessing on every entry, until the exit",
    r"Clear CPU buffers(?! attempted)": "wipes buffers on every exit",
    r"BHI:? SW loop|(?<!not )\bBHB\b": "clears the history of branches on every entry",
    r"Safe RET|untrained return thunk": "defeats the guess at every return in the kernel",
    r"Retpoline": "defeats the guess at every jump through a pointer in the kernel",
    r"(Automatic|Enhanced) IBRS": "has the processor keep the kernel's guesses apart, with no work per call",
    r"RSB filling": "overwrites the remembered return addresses at every context switch",
    r"IBPB: conditional": "clears the guesses at a context switch, for tasks that ask for that",
    r"via prctl": "protects only the tasks that ask for it",
    r"pointer sanitization": "adds a few instructions where a user's pointer is checked",
    r"PTE Inversion": "stores unused page-table entries differently, with no work per call",
    r"^Vulnerable": "leaves the weakness open",
}


def decoded(line: str) -> str | None:
    """None if it holds no phrase that is known here."""
    found = [meaning for phrase, meaning in MEANINGS.items() if re.search(phrase, line)]
    return "; ".join(found).capitalize() or None
