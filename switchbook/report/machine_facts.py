"""A machine's description as labelled lines."""

from autograder.io.formatting import format_round
from autograder.results.record import Machine

UNKNOWN = "unknown"
YES_NO = {True: "yes", False: "no", None: UNKNOWN}


def machine_facts(machine: Machine) -> dict[str, str]:
    caches = [f"L{cache.level} {cache.kind} {format_round(cache.kib, 'KiB')}" for cache in machine.caches]
    return {
        "CPU": machine.cpu,
        "Architecture": machine.architecture,
        "CPUs allowed": str(machine.cpus),
        "Caches": ", ".join(caches) or UNKNOWN,
        "CPU features": ", ".join(sorted(machine.cpu_features)) or "none listed",
        "Kernel": machine.kernel,
        "libc": machine.libc or UNKNOWN,
        "Clock source": machine.clock_source or UNKNOWN,
        "Frequency governor": machine.governor or UNKNOWN,
        "Audit": YES_NO[machine.audit],
        "Seccomp": YES_NO[machine.seccomp],
        "Hypervisor": machine.hypervisor or "none seen",
        "Container": machine.container or "none seen",
        "WSL1": YES_NO[machine.wsl1],
        "Emulator": machine.emulator or "none seen",
        **{f"Mitigation: {name}": line for name, line in machine.mitigations.items()},
    }
