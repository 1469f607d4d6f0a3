"""The same operations through other languages, libraries and compilers."""

from collections.abc import Iterator
from dataclasses import replace

from .framework import Operation, Program, Variant
from .framework.programs import PROJECT
from .mpi import ALLREDUCE, EXCHANGE, IPROBE, PING_PONG
from .openmp import TASK, TEAM

F08 = Program("mpi.F90", mpi=True)
USE_MPI = replace(F08, flags=("-DMODULE",))
MPIF_H = replace(F08, flags=("-DHEADER",))
MPI4PY = Program("mpi_calls.py")
# With no tool, too, GCC's code runs on libomp here: the figure is the tool's, not the runtime's.
GCC_ON_LIBOMP = Program("openmp.c", mpi=True, openmp=True, gcc=True,
                        flags=("-Wl,--as-needed", "-l:libomp.so.5"))
# Lets a PAPI that does not know the processor count the kernel's events.
SOFTWARE_PMU = Program(str(PROJECT / "tests/programs/probes/software_pmu.c"), gcc=True,
                       flags=("-shared", "-fPIC"))


def through(interface: str, *simple: Operation, program: Program | None = None,
            stack: str = "") -> Iterator[Variant]:
    for row in simple:
        yield Variant(replace(row, name=f"{interface}: {row.name}", stack=stack,
                              program=program or row.program), row)


def through_qmpi(row: Operation) -> Variant:
    """MPICH crashes if a listed tool is absent, so only the runs with Waitscope list it."""
    return Variant(replace(row, name=f"QMPI: {row.name}", stack="qmpi",
                           settings={"MPIR_CVAR_QMPI_TOOL_LIST": "waitscope"}), row)


def counted(row: Operation) -> Variant:
    """There is no limit: each edge must ask the kernel for the counters."""
    return Variant(replace(row, name=f"counters on: {row.name}", preload=SOFTWARE_PMU,
                           environment={"BATCHES": "4"}, settings={"WAITSCOPE_METRICS": "os"}),
                   row, limit=None)


ROWS = [
    *through("mpif.h", IPROBE, EXCHANGE, program=MPIF_H),
    *through("use mpi", ALLREDUCE, EXCHANGE, program=USE_MPI),
    *through("mpi_f08", IPROBE, ALLREDUCE, EXCHANGE, program=F08),
    *through("mpi4py", IPROBE, program=MPI4PY, stack="conda"),
    # mpi4py asks for the extent of each buffer's type, so it makes five calls for these three.
    *(replace(row, limit=2 * 5 / 3)
      for row in through("mpi4py", EXCHANGE, program=MPI4PY, stack="conda")),
    *through("Open MPI", IPROBE, ALLREDUCE, EXCHANGE, PING_PONG, stack="openmpi"),
    *through("Open MPI, mpi_f08", EXCHANGE, program=F08, stack="openmpi"),
    through_qmpi(ALLREDUCE),
    *through("GCC", TEAM, TASK, program=GCC_ON_LIBOMP),
    counted(ALLREDUCE),
    counted(TASK),
]
