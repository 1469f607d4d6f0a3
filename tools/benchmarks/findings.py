"""How far each planted fault's predicted gain is from what its fixed twin really gains."""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .framework import Bench, Launch, Program, Result
from .framework.programs import PROJECT
from .framework.workbench import Failed, execute

PROGRAMS = PROJECT / "tests/programs"
MOST_ROUNDS = 3


def report_of(bench: Bench, run: Path) -> Any:
    export = [str(bench.prefix / "bin/waitscope"), "export", str(run), "--format", "json"]
    return json.loads(execute(export, bench.scratch, {}).output)


@dataclass(frozen=True)
class Planted:
    """A line of planted/cases.txt."""

    program: str
    ranks: int
    threads: int
    place: int
    kind: str
    cause: str
    fix: str

    @property
    def name(self) -> str:
        return self.program if self.place == 1 else f"{self.program}, {self.fix}"

    def launch(self, bench: Bench, *arguments: str) -> Launch:
        binary = bench.build(Program(str(PROGRAMS / f"planted/{self.program}.c"),
                                     mpi=self.ranks > 0, openmp=self.threads > 1))
        environment = {} if self.ranks else {"KMP_USE_YIELD": "0"}
        if self.ranks * self.threads > 2:
            environment["LD_PRELOAD"] = bench.build(Program(
                str(PROGRAMS / "yielding_progress.c"), gcc=True, flags=("-shared", "-fPIC")))
        return Launch([binary, *arguments], self.ranks, self.threads, environment)

    def quickest_report(self, bench: Bench, *arguments: str) -> Any:
        """The JSON of the run that was disturbed least."""
        launch = self.launch(bench, *arguments)
        reports = []
        for _ in range(min(bench.rounds, MOST_ROUNDS)):
            with tempfile.TemporaryDirectory(dir=bench.scratch) as directory:
                bench.run(launch, bench.waitscope, Path(directory))
                reports.append(report_of(bench, Path(directory, "run")))
        return min(reports, key=lambda report: float(report["run"]["wall_s"]))

    def measure(self, bench: Bench) -> Result:
        faulty, twin = self.quickest_report(bench), self.quickest_report(bench, self.fix)
        found = [(finding["kind"], finding["cause"]["function"] or "-")
                 for finding in faulty["findings"]]
        if found[self.place - 1:self.place] != [(self.kind, self.cause)]:
            raise Failed(f"the findings are {found}")
        predicted = faulty["findings"][self.place - 1]["gain_s"]
        real = faulty["run"]["wall_s"] - twin["run"]["wall_s"]
        return Result(abs(100 * (predicted / real - 1)), "%", 15,
                      f"predicted {predicted:.3f} s, real {real:.3f} s, "
                      f"twin: score {twin['score']}, findings {len(twin['findings'])}")


def parse(line: str) -> Planted:
    program, ranks, threads, place, kind, cause, fix = line.split()
    return Planted(program, int(ranks), int(threads), int(place), kind, cause, fix)


ROWS = [parse(line) for line in (PROGRAMS / "planted/cases.txt").read_text().splitlines()[1:]]
