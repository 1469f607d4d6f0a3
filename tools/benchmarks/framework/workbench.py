"""Builds programs and runs them under each tool in turn."""

import hashlib
import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from .programs import SOURCES, Program, Stack

NO_TOOL, FLOOR, WAITSCOPE = "none", "floor", "waitscope"


class Skipped(Exception):
    """A row cannot be measured on this machine."""


class Failed(Exception):
    """A command ended badly."""


@dataclass(frozen=True)
class Tool:
    name: str
    prefix: tuple[str, ...] = ()


@dataclass(frozen=True)
class Launch:
    """A command and its shape. With no ranks there is no launcher."""

    command: Sequence[str]
    ranks: int = 0
    threads: int = 1
    environment: Mapping[str, str] = field(default_factory=dict)
    stack: Stack = Stack()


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

    @property
    def waitscope(self) -> Tool:
        return Tool(WAITSCOPE, (str(self.prefix / "bin/waitscope"), "run"))

    def floor(self, stack: Stack) -> Tool:
        headers = execute(["clang-19", "-print-file-name=include"], self.scratch, {}).output.strip()
        library = self.build(Program("clock_floor.c", mpi=True, stack=stack, flags=(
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
                return self.run(launch, tool, Path(temporary))
        launcher = [*shlex.split(launch.stack.mpiexec), "-n", str(launch.ranks)]
        return execute([*(launcher if launch.ranks else []), *tool.prefix, *launch.command],
                       directory, {"OMP_NUM_THREADS": str(launch.threads), "UCX_TLS": "self,sm",
                                   "WAITSCOPE_DIR": "run", **launch.environment})

    def interleave(self, launch: Launch, tools: Sequence[Tool],
                   read: Callable[[Outcome], float], rounds: int) -> dict[str, list[float]]:
        """Each tool's value in every round. The order rotates, since the machine drifts.

        A peer that fails is left out.
        """
        values: dict[str, list[float]] = {tool.name: [] for tool in tools}
        for number in range(rounds):
            first = number % len(tools)
            for tool in [*tools[first:], *tools[:first]]:
                try:
                    if tool.name in values:
                        values[tool.name].append(read(self.run(launch, tool)))
                except Failed as error:
                    if tool not in self.peers:
                        raise
                    print(f"  {tool.name} is left out: {str(error).splitlines()[0]}")
                    del values[tool.name]
        return values
