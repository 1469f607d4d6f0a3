"""Builds programs and runs them under each tool in turn."""

import hashlib
import os
import random
import re
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

from .programs import PROJECT, SOURCES, Program, Stack

NO_TOOL, FLOOR, WAITSCOPE = "none", "floor", "waitscope"


class Skipped(Exception):
    """A row cannot be measured on this machine."""


class Failed(Exception):
    """A command ended badly."""


@dataclass(frozen=True)
class Tool:
    name: str
    prefix: tuple[str, ...] = ()

    def given(self, variables: Mapping[str, str]) -> "Tool":
        settings = [f"{name}={value}" for name, value in variables.items()]
        return Tool(self.name, ("env", *settings, *self.prefix)) if settings else self


@dataclass(frozen=True)
class Launch:
    """A command and its shape. With no ranks there is no launcher."""

    command: Sequence[str]
    ranks: int = 0
    threads: int = 1
    environment: Mapping[str, str] = field(default_factory=dict)
    stack: Stack = Stack()


@dataclass(frozen=True)
class Trial:
    launch: Launch
    tool: Tool = Tool(NO_TOOL)


@dataclass(frozen=True)
class Outcome:
    seconds: float
    output: str

    @property
    def figure(self) -> float:
        """The largest that the program gave to tell_figure()."""
        figures = [float(line.split()[1]) for line in self.output.splitlines()
                   if line.strip().startswith("figure ")]
        if not figures:
            raise Failed("the program printed no figure")
        return max(figures)


def execute(command: Sequence[str], directory: Path, environment: Mapping[str, str]) -> Outcome:
    begin = time.perf_counter()
    try:
        done = subprocess.run(command, cwd=directory, env={**os.environ, **environment},
                              stdin=subprocess.DEVNULL, capture_output=True, text=True,
                              errors="replace")
    except OSError as error:
        raise Failed(f"cannot run {command[0]}: {error.strerror}") from error
    if done.returncode != 0:
        raise Failed(f"{shlex.join(command)} ended with status {done.returncode}\n"
                     + done.stderr[-1000:])
    return Outcome(time.perf_counter() - begin, done.stdout)


@dataclass
class Bench:
    prefix: Path  # Holds bin/waitscope and lib/.
    scratch: Path  # Removed at the end.
    cache: Path  # Keeps compiled programs.
    peers: Sequence[Tool]
    rounds: int
    quick: bool
    tracing_peers: Sequence[Tool] = ()
    inputs: Sequence[Path] = ()  # Linked into the directory of each run.
    has_chosen_rounds: bool = False

    def rounds_up_to(self, most: int) -> int:
        """A lesser row takes fewer rounds than the default, but all that the user asked for."""
        return self.rounds if self.has_chosen_rounds else min(self.rounds, most)

    @property
    def waitscope(self) -> Tool:
        return Tool(WAITSCOPE, (str(self.prefix / "bin/waitscope"), "run"))

    def floor(self) -> Tool:
        headers = execute(["clang-19", "-print-file-name=include"], self.scratch, {}).output.strip()
        library = self.build(Program("clock_floor.c", mpi=True, flags=(
            "-shared", "-fPIC", "-ftls-model=initial-exec", "-idirafter", headers)))
        return Tool(FLOOR, ("env", f"LD_PRELOAD={library}"))

    @cached_property
    def clock_read_ns(self) -> float:
        launch = Launch([self.build(Program("clock_read.c"))])
        return min(self.run(launch).figure for _ in range(3))

    def build(self, program: Program) -> str:
        """The path of the compiled program. It is compiled again once a source has changed."""
        source = SOURCES / program.source
        key = hashlib.sha256(repr((program, self.prefix)).encode())
        for path in [source, *sorted(SOURCES.glob("*.h"))]:
            key.update(path.read_bytes())
        output = self.cache / key.hexdigest()[:16] / source.stem
        if not output.exists():
            output.parent.mkdir(parents=True, exist_ok=True)
            execute(program.compile_command(self.prefix, output), output.parent, {})
        return str(output)

    def run(self, launch: Launch, tool: Tool = Tool(NO_TOOL),
            directory: Path | None = None) -> Outcome:
        """Runs in `directory`, or one that is then removed. The run directory there is `run`."""
        if directory is None:
            with tempfile.TemporaryDirectory(dir=self.scratch) as temporary:
                for path in self.inputs:
                    Path(temporary, path.name).symlink_to(path.resolve())
                return self.run(launch, tool, Path(temporary))
        launcher = [*shlex.split(launch.stack.mpiexec), "-n", str(launch.ranks)]
        return execute([*(launcher if launch.ranks else []), *tool.prefix, *launch.command],
                       directory, {"OMP_NUM_THREADS": str(launch.threads), "UCX_TLS": "self,sm",
                                   "WAITSCOPE_DIR": "run", **launch.environment})

    def interleave(self, trials: Mapping[str, Trial], read: Callable[[Outcome], float],
                   rounds: int, seconds: float = 0) -> dict[str, list[float]]:
        """Each trial's value in every round, and in further rounds until `seconds` have passed.

        The order is new in each round, since the machine drifts and a run warms it for the next.
        A peer that fails is left out.
        """
        values: dict[str, list[float]] = {name: [] for name in trials}
        deadline = time.monotonic() + seconds
        while rounds > 0 or time.monotonic() < deadline:
            rounds -= 1
            for name in random.sample(list(values), len(values)):
                trial = trials[name]
                try:
                    values[name].append(read(self.run(trial.launch, trial.tool)))
                except Failed as error:
                    if trial.tool not in (*self.peers, *self.tracing_peers):
                        raise
                    print(f"  {name} is left out: {str(error).splitlines()[0]}")
                    del values[name]
        return values


@cache
def find_stack(name: str) -> Stack:
    """An MPI that tools/mpi_stacks sets up."""
    script = 'set -e; file=$(tools/mpi_stacks "$0"); . "$file"; env -0'
    try:
        listing = execute(["bash", "-c", script, name], PROJECT, {}).output
    except Failed as error:
        raise Skipped(f"tools/mpi_stacks {name} failed") from error
    variables = dict(entry.split("=", 1) for entry in listing.split("\0") if entry)
    stack = Stack(**{key: variables.get(f"TEST_{key.upper()}", default)
                     for key, default in vars(Stack()).items()})
    # The stacks yield when idle, for the tests' sake, and that system call drowns a figure.
    launcher = re.sub(r"MPIR_CVAR_CH4_PROGRESS_THROTTLE\S+ ", "", stack.mpiexec)
    spin = " -x OMPI_MCA_mpi_yield_when_idle=0" if name == "openmpi" else ""
    return replace(stack, mpiexec=launcher + spin)
