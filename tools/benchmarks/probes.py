"""What the probes add to calls of libc."""

from .framework import Operation, Program

CALLS = Program("libc_calls.c")


def call(name: str, *arguments: str, limit: float | None = None, probes: str = "") -> Operation:
    return Operation(name, CALLS, arguments, environment={"WAITSCOPE_PROBES": probes}, limit=limit,
                     has_floor=False, has_peers=False, most_rounds=3)


ROWS = [
    call("free mutex", "mutex", limit=5),
    call("free mutex, program without threads", "mutex", "alone", limit=5),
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
]
