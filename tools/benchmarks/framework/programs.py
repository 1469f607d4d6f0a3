"""How the programs that are timed get compiled."""

from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[3]
SOURCES = PROJECT / "tools/benchmarks/programs"


@dataclass(frozen=True)
class Stack:
    """An MPI, by its commands."""

    mpicc: str = "mpicc.mpich"
    mpicxx: str = "mpicxx.mpich"
    mpifort: str = "mpifort.mpich"
    mpiexec: str = "mpiexec.mpich -launcher fork -iface lo"
    conda: str = ""  # The environment that holds mpi4py and PETSc.


@dataclass(frozen=True)
class Program:
    """C, C++ or Fortran. `source` is absolute or lies in tools/benchmarks/programs."""

    source: str
    mpi: bool = False
    openmp: bool = False
    gcc: bool = False
    flags: tuple[str, ...] = ()  # {prefix} and {project} stand for those directories.
    stack: Stack = Stack()

    def compile_command(self, prefix: Path, output: Path) -> list[str]:
        source = SOURCES / self.source
        c, cxx = ("gcc", "g++") if self.gcc else ("clang-19", "clang++-19")
        plain, wrapper = {".c": (c, self.stack.mpicc), ".cc": (cxx, self.stack.mpicxx)}.get(
            source.suffix, ("gfortran", self.stack.mpifort))
        return ["env", f"MPICH_CC={c}", f"OMPI_CC={c}", f"MPICH_CXX={cxx}", f"OMPI_CXX={cxx}",
                wrapper if self.mpi else plain, "-O2", "-g", f"-I{SOURCES}",
                *(["-fopenmp"] if self.openmp else []), str(source), "-o", str(output),
                *(flag.format(prefix=prefix, project=PROJECT) for flag in self.flags)]
