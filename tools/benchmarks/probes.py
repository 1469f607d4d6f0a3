"""What the probes add to calls of libc, and counters to a region."""

from .framework import Bench, Figure, Operation, Program
from .framework.programs import PROJECT
from .openmp import CLANG

CALLS = Program("libc_calls.c")
# Lets a PAPI that does not know the processor count the kernel's events.
SOFTWARE_PMU = Program(str(PROJECT / "tests/programs/probes/software_pmu.c"), gcc=True,
                       flags=("-shared", "-fPIC"))


def call(name: str, *arguments: str, limit: float | None = None, probes: str = "") -> Operation:
    return Operation(name, CALLS, arguments, environment={"WAITSCOPE_PROBES": probes}, limit=limit,
                     has_floor=False, has_peers=False)


def counted_region(bench: Bench) -> float:
    environment = {"WAITSCOPE_METRICS": "os", "LD_PRELOAD": str(bench.build(SOFTWARE_PMU))}
    return Operation("", CLANG, ["lock"], environment=environment, has_floor=False,
                     has_peers=False).measure(bench).value


ROWS = [
    call("free mutex", "mutex", limit=5),
    call("free mutex, program without threads", "mutex", "alone"),
    call("free read lock", "rwlock", limit=5),
    call("available semaphore", "semaphore", limit=5),
    call("malloc and free", "malloc"),
    call("malloc and free, heap on", "malloc", probes="heap"),
    call("malloc and free of 64 kB, heap on", "large_malloc", probes="heap"),
    call("fputc", "fputc"),
    call("fputc, program without threads", "fputc", "alone"),
    call("fgetc", "fgetc"),
    call("fwrite of 8 bytes", "fwrite"),
    call("fprintf", "fprintf"),
    call("write", "write"),
    call("open and close", "open"),
    Figure("OpenMP lock, three counters on", counted_region, "ns"),
]
