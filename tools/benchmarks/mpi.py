"""What Waitscope adds to MPI calls, through each interface and on large inputs."""

import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace

from .framework import Operation, Program
from .framework.programs import PROJECT, Stack
from .framework.rows import Result, Row
from .framework.workbench import Bench, Skipped, Tool

C = Program("mpi.c", mpi=True)
F08 = Program("mpi.F90", mpi=True)
USE_MPI = Program("mpi.F90", mpi=True, flags=("-DOLD",))

IPROBE = Operation("Iprobe", C, ["iprobe"], ranks=1, limit_reads=3.9)
ALLREDUCE = Operation("Allreduce", C, ["allreduce"], ranks=1, limit_reads=3.8)
EXCHANGE = Operation("Irecv, Isend, Waitall", C, ["exchange"], ranks=1, limit_reads=11.7)
PING_PONG = Operation("ping-pong", C, ["ping_pong"], ranks=2, limit_reads=7.4)
ON_ONE_RANK = [IPROBE, ALLREDUCE, EXCHANGE]


class QmpiBench(Bench):
    """MPICH crashes if a listed tool is absent, so only the runs with Waitscope list it."""

    @property
    def waitscope(self) -> Tool:
        tool = super().waitscope
        return replace(tool, prefix=("env", "MPIR_CVAR_QMPI_TOOL_LIST=waitscope", *tool.prefix))


@dataclass(frozen=True)
class OnStack:
    """An operation on an MPI that tools/mpi_stacks sets up, and the peers are not built for."""

    stack: str
    operation: Operation

    @property
    def name(self) -> str:
        return f"{self.stack}: {self.operation.name}"

    def measure(self, bench: Bench) -> Result:
        script = 'set -e; file=$(tools/mpi_stacks "$0"); . "$file"; env -0'
        done = subprocess.run(["bash", "-c", script, self.stack], cwd=PROJECT, text=True,
                              capture_output=True)
        if done.returncode != 0:
            raise Skipped(f"tools/mpi_stacks {self.stack} failed")
        variables = dict(entry.split("=", 1) for entry in done.stdout.split("\0") if entry)
        stack = Stack(**{field: variables.get(f"TEST_{field.upper()}", default)
                         for field, default in vars(Stack()).items()})
        if self.stack == "openmpi":
            # The stack yields when idle, for the tests' sake, and that system call drowns a figure.
            stack = replace(stack, mpiexec=stack.mpiexec + " -x OMPI_MCA_mpi_yield_when_idle=0")
        if self.stack == "qmpi":
            bench = QmpiBench(*(getattr(bench, field.name) for field in fields(bench)))
        program = replace(self.operation.program, stack=stack)
        return replace(self.operation, program=program, has_peers=False).measure(bench)


def in_fortran(binding: str, program: Program) -> Iterator[Operation]:
    """Neither the floor nor the peers see every call of these."""
    for row in ON_ONE_RANK:
        yield replace(row, name=f"{binding} {row.name}", program=program, has_floor=False,
                      has_peers=False)


def large(name: str, simple: Operation, *arguments: str) -> Operation:
    """It may cost twice what the simple case may."""
    return replace(simple, name=name, arguments=arguments, has_peers=False,
                   limit_reads=2 * (simple.limit_reads or 0))


ROWS: list[Row] = [
    *ON_ONE_RANK,
    PING_PONG,
    Operation("Comm_rank", C, ["comm_rank"], ranks=1, limit_reads=3.9, has_floor=False),
    *in_fortran("use mpi", USE_MPI),
    *in_fortran("mpi_f08", F08),
    large("10,000 open requests", EXCHANGE, "requests"),
    large("1,000 communicators", EXCHANGE, "communicators"),
    large("MPI_THREAD_MULTIPLE", EXCHANGE, "exchange", "threads"),
    large("10,000 sites", IPROBE, "sites"),
    large("path 100 deep", IPROBE, "deep"),
    *(OnStack("openmpi", row) for row in [*ON_ONE_RANK, PING_PONG, *in_fortran("mpi_f08", F08)]),
    OnStack("qmpi", replace(ALLREDUCE, has_floor=False, limit_reads=7.6)),
]
