"""The size of report.html, how soon it is drawn, and how soon it answers a click."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from .commands import synthetic_run
from .framework import Bench, Launch, Program, Result
from .framework.programs import PROJECT
from .framework.workbench import execute

LARGE_JOB = (65536, 200, 2)  # Ranks, sites, threads.


def small_page(bench: Bench, directory: Path) -> Path:
    program = bench.build(Program("memory.c", mpi=True, openmp=True))
    bench.run(Launch([program, "100000"], ranks=2), bench.waitscope, directory)
    return directory / "run/report.html"


def large_page(bench: Bench, directory: Path) -> Path:
    execute([str(bench.prefix / "bin/waitscope"), "report", str(synthetic_run(bench, LARGE_JOB)),
             "--html", "page.html"], directory, {})
    return directory / "page.html"


PAGES = {"small run": small_page, "65,536 ranks": large_page}
MEASURED: dict[str, dict[str, tuple[float, str]]] = {}


def measure_page(bench: Bench, job: str) -> dict[str, tuple[float, str]]:
    """Each figure with a remark."""
    directory = bench.scratch / f"page-{len(os.listdir(bench.scratch))}"
    directory.mkdir()
    page = PAGES[job](bench, directory)
    modules = execute([str(PROJECT / "reports/html/page/modules")], PROJECT, {}).output.strip()
    times = json.loads(execute(["node", str(PROJECT / "tests/html/timing.mjs"), str(page)],
                               directory, {"NODE_PATH": modules}).output)
    slowest = max(times["clicks"], key=times["clicks"].get)
    return {"size": (page.stat().st_size / 1000, ""), "drawn": (times["drawn"], ""),
            "slowest click": (times["clicks"][slowest], f"{slowest}, of {len(times['clicks'])}")}


@dataclass(frozen=True)
class PageFigure:
    job: str
    figure: str
    unit: str
    limit: float

    @property
    def name(self) -> str:
        return f"{self.job}, {self.figure}"

    def measure(self, bench: Bench) -> Result:
        if self.job not in MEASURED:
            MEASURED[self.job] = measure_page(bench, self.job)
        value, remark = MEASURED[self.job][self.figure]
        return Result(value, self.unit, self.limit, remark)


ROWS = [
    PageFigure("small run", "size", "kB", 500),
    PageFigure("small run", "drawn", "ms", 500),
    PageFigure("65,536 ranks", "size", "kB", 10_000),
    PageFigure("65,536 ranks", "drawn", "ms", 2000),
    PageFigure("65,536 ranks", "slowest click", "ms", 100),
]
