"""What Waitscope adds with tracing on."""

from dataclasses import replace

from .framework import Bench, Launch, Operation, WholeProgram
from .mpi import ALLREDUCE, EXCHANGE, IPROBE, PING_PONG
from .openmp import CRITICAL, REGION, TASK, TEAM
from .process import PROGRAM

TRACING = {"WAITSCOPE_TRACE": "1"}


def traced(row: Operation, limit_reads: float) -> Operation:
    return replace(row, settings=TRACING, limit_reads=limit_reads, has_floor=False, most_rounds=7)


def long_run(bench: Bench) -> Launch:
    """Long enough for every tool's buffers to go to disk, which no best batch ever shows."""
    return Launch([bench.build(PROGRAM), "500000" if bench.quick else "8000000"], ranks=1)


ROWS = [
    traced(IPROBE, 4.8),
    traced(ALLREDUCE, 7.3),
    traced(EXCHANGE, 49),
    traced(PING_PONG, 19),
    traced(REGION, 59),
    traced(TEAM, 85),
    traced(TASK, 3.3),
    traced(CRITICAL, 13.4),
    replace(traced(IPROBE, 4.8), name="Iprobe, mean of 10 million with flushes",
            arguments=["many_iprobes"], environment={"BATCHES": "1"}, most_rounds=2),
    # Every tool pays the same for OTF2's encoding and for the disk, and only we analyse the trace.
    WholeProgram("8 million visits, written and analysed", long_run, unit="ms", most_rounds=3,
                 is_limited_by_peers=False, tool=lambda bench: bench.waitscope.given(TRACING),
                 peers=lambda bench: bench.tracing_peers),
]
