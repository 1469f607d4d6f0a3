"""What sampling, naming, user regions and instrumented functions cost."""

import statistics
import tempfile
from pathlib import Path

from .framework import Bench, Figure, Launch, Operation, Program, Trial
from .framework.programs import SOURCES
from .framework.workbench import NO_TOOL, WAITSCOPE, find_stack

SAMPLED = Program("sampled.c")
REGION = Program("user_region.c", flags=("-I{prefix}/include",))
CONTAINERS = Program("containers.cc", gcc=True, flags=("-finstrument-functions",))
PETSC_SOLVE = """
from petsc4py import PETSc
grid = PETSc.DMDA().create([300, 300], stencil_width=1)
for _ in range(40):
    matrix = grid.createMatrix()
    matrix.shift(1)
    matrix.matMult(matrix).destroy()
"""


def sampling_percent(bench: Bench) -> float:
    launch = Launch([bench.build(SAMPLED)])
    return statistics.median(bench.run(launch, bench.waitscope).figure for _ in range(3))


def ratio_to_empty_hooks(bench: Bench) -> float:
    """With no tool, the hooks are the C library's, which are empty."""
    launch = Launch([bench.build(CONTAINERS)])
    values = bench.interleave({NO_TOOL: Trial(launch), WAITSCOPE: Trial(launch, bench.waitscope)},
                              lambda outcome: outcome.figure, bench.rounds)
    return min(values[WAITSCOPE]) / min(values[NO_TOOL])


def naming_seconds(bench: Bench, command: list[str]) -> float:
    """All of `report`, which looks up again every address that has no line."""
    with tempfile.TemporaryDirectory(dir=bench.scratch) as directory:
        bench.run(Launch(command), bench.waitscope, Path(directory))
        report = Launch([str(bench.prefix / "bin/waitscope"), "report", "run"])
        return min(bench.run(report, directory=Path(directory)).seconds for _ in range(3))


def naming_clang(bench: Bench) -> float:
    return naming_seconds(bench, ["clang++-19", "-O2", "-c", str(SOURCES / "containers.cc")])


def naming_petsc(bench: Bench) -> float:
    return naming_seconds(bench, [find_stack("conda").conda + "/bin/python", "-c", PETSC_SOLVE])


ROWS = [
    Figure("sampling at the default rate", sampling_percent, "%", limit=0.3),
    Operation("user region", REGION, limit_reads=3, has_floor=False, has_peers=False),
    Figure("instrumented STL over empty hooks", ratio_to_empty_hooks, "x", limit=1.5),
    Figure("naming and reporting clang", naming_clang, "s", limit=1),
    Figure("naming and reporting PETSc", naming_petsc, "s", limit=1),
]
