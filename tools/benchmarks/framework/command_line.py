"""Finds the suites, measures the chosen rows and prints one line for each."""

import argparse
import importlib
import os
import shlex
import subprocess
import tempfile
from pathlib import Path

from .programs import PROJECT
from .rows import Result, Row
from .whole_program import WholeProgram
from .workbench import FLOOR, NO_TOOL, WAITSCOPE, Bench, Failed, Launch, Skipped, Tool

EXAMPLES = """examples:
  tools/bench --quick openmp
  tools/bench --peer 'talp=env LD_PRELOAD=libdlb_mpi.so DLB_ARGS=--talp' openmp/task mpi
  tools/bench --ranks 1 --threads 2 --seconds 60 --program 'lulesh -s 10'
"""


def parse_peer(text: str) -> Tool:
    name, _, prefix = text.partition("=")
    if not name.isidentifier() or not prefix or name in (NO_TOOL, FLOOR, WAITSCOPE):
        raise argparse.ArgumentTypeError("expected a name of its own, then =COMMAND")
    return Tool(name, tuple(from_anywhere(prefix)))


def from_anywhere(command: str) -> list[str]:
    """The command's words, with relative paths made absolute: each run has a new directory."""
    return [os.path.abspath(word) if "/" in word and os.path.exists(word) else word
            for word in shlex.split(command)]


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tools/bench", epilog=EXAMPLES, formatter_class=argparse.RawDescriptionHelpFormatter,
        description="Measures what Waitscope costs. The status is 1 if a row misses its limit.")
    parser.add_argument("rows", nargs="*", help="parts of SUITE/ROW names; by default all rows")
    parser.add_argument("--list", action="store_true", help="name the rows and stop")
    parser.add_argument("--quick", action="store_true", help="3 rounds and small inputs")
    parser.add_argument("--rounds", type=int, help="interleaved rounds; by default 3 to 9")
    parser.add_argument("--peer", type=parse_peer, action="append", default=[],
                        metavar="NAME=COMMAND", help="another tool, as a prefix of the program")
    parser.add_argument("--tracing-peer", type=parse_peer, action="append", default=[],
                        metavar="NAME=COMMAND", help="the same for the rows with tracing on")
    parser.add_argument("--prefix", type=Path, help="an installation; by default it is built")
    parser.add_argument("--program", action="append", default=[], metavar="COMMAND",
                        help="time this whole command line; write its files' paths with a slash")
    parser.add_argument("--ranks", type=int, default=0, help="for --program; 0 for no launcher")
    parser.add_argument("--threads", type=int, default=1, help="for --program")
    parser.add_argument("--input", type=Path, action="append", default=[], metavar="FILE",
                        help="for --program: a file that it expects in its directory")
    parser.add_argument("--seconds", type=float, default=0,
                        help="for --program: add rounds until this time has passed")
    parser.add_argument("--limit", type=float, metavar="PERCENT",
                        help="for --program; by default half the cheapest peer's cost")
    return parser


def find_rows() -> dict[str, Row]:
    rows: dict[str, Row] = {}
    for path in sorted((PROJECT / "tools/benchmarks").glob("[a-z]*.py")):
        suite = importlib.import_module(f"benchmarks.{path.stem}")
        rows.update({f"{path.stem}/{row.name}": row for row in getattr(suite, "ROWS", [])})
    return rows


def program_row(command: str, arguments: argparse.Namespace) -> Row:
    launch = Launch(from_anywhere(command), arguments.ranks, arguments.threads)
    return WholeProgram(command, lambda _: launch, limit=arguments.limit, seconds=arguments.seconds)


def describe(result: Result) -> str:
    verdict = ""
    if result.limit is not None:
        bound = "at least" if result.is_lower_limit else "limit"
        verdict = f"{'ok' if result.meets_limit else 'MISSED':6} {bound} {result.limit:.4g}"
    return f"{result.value:9.2f} {result.unit:3} {verdict:19} {result.remark}".rstrip()


def measure_all(rows: dict[str, Row], bench: Bench) -> bool:
    all_met = True
    width = max(map(len, rows))
    for name, row in rows.items():
        try:
            result = row.measure(bench)
            line = describe(result)
            all_met &= result.meets_limit
        except Skipped as reason:
            line = f"skipped: {reason}"
        except Failed as error:
            line = f"FAILED: {error}"
            all_met = False
        print(f"{name:{width}} {line}", flush=True)
    return all_met


def main() -> int:
    parser = make_parser()
    arguments = parser.parse_args()
    if arguments.rounds is not None and arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    known = find_rows() if arguments.rows or not arguments.program else {}
    rows = {} if arguments.rows else known
    for part in arguments.rows:
        matches = {name: row for name, row in known.items() if part.lower() in name.lower()}
        if not matches:
            parser.error(f"no row has {part!r} in its name; --list names them")
        rows.update(matches)
    for command in arguments.program:
        rows[command] = program_row(command, arguments)
    if arguments.list:
        print("\n".join(rows))
        return 0
    if arguments.prefix is None and subprocess.run(
            ["bazel", "build", "--show_result=0", "//:product"], cwd=PROJECT).returncode != 0:
        return 1
    with tempfile.TemporaryDirectory(prefix="waitscope-bench-") as scratch:
        bench = Bench((arguments.prefix or PROJECT / "bazel-bin").resolve(), Path(scratch),
                      Path.home() / ".cache/waitscope/bench", arguments.peer,
                      arguments.rounds or (3 if arguments.quick else 9), arguments.quick,
                      arguments.tracing_peer, arguments.input, arguments.rounds is not None)
        return 0 if measure_all(rows, bench) else 1
