"""A synthetic job of 65,536 ranks and one a tenth its size: the merge, the reports, and growth."""

import json
import os
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .framework import Bench, Result
from .framework.programs import PROJECT
from .framework.workbench import Failed, execute

RANKS, SITES = 65_536, 200
SIMULATOR = "tests/end_to_end/scale/simulate_merge"
MEASURED: dict[int, dict[str, float]] = {}


def seconds_and_megabytes(command: Sequence[str], directory: Path) -> tuple[float, float]:
    begin = time.perf_counter()
    with subprocess.Popen(command, cwd=directory, stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise Failed(f"waitscope {command[1]} failed")
    return time.perf_counter() - begin, usage.ru_maxrss * 1024 / 1e6


def measure_job(bench: Bench, ranks: int) -> dict[str, float]:
    directory = bench.scratch / f"scale-{ranks}"
    directory.mkdir()
    execute(["bazel", "build", ":".join(SIMULATOR.rsplit("/", 1))], PROJECT, {})
    costs = json.loads(execute([str(PROJECT / "bazel-bin" / SIMULATOR), str(ranks), str(SITES),
                                "profile.wsp"], directory, {}).output)
    waitscope = str(bench.prefix / "bin/waitscope")
    report_s, report_mb = seconds_and_megabytes([waitscope, "report", "."], directory)
    finish_s, finish_mb = seconds_and_megabytes(
        [waitscope, "finish", "profile.wsp", "--directory=."], directory)
    (directory / "profile.wsp").unlink()
    return {"profile size": costs["file_bytes"] / 1e6,
            "a rank's memory to gather": costs["gather_bytes"] / 1e6,
            "a rank's memory to reduce": costs["reduce_bytes"] / 1e6,
            "gathering, projected": costs["gather_s"],
            "reducing, projected": costs["reduce_s"],
            "report time": report_s, "report memory": report_mb,
            "time to finish a run": finish_s, "memory to finish a run": finish_mb}


@dataclass(frozen=True)
class ScaleFigure:
    name: str
    unit: str
    limit: float | None = None

    def measure(self, bench: Bench) -> Result:
        ranks = RANKS // 32 if bench.quick else RANKS
        sizes = ranks, round(ranks / 10)
        for size in sizes:
            if size not in MEASURED:
                MEASURED[size] = measure_job(bench, size)
        whole, tenth = (MEASURED[size][self.name] for size in sizes)
        return Result(whole, self.unit, self.limit,
                      f"{ranks:,} ranks; {tenth:.3g} at a tenth, so {whole / tenth:.1f} x")


ROWS = [
    ScaleFigure("profile size", "MB"),
    ScaleFigure("a rank's memory to gather", "MB", 3),
    ScaleFigure("a rank's memory to reduce", "MB", 3),
    ScaleFigure("gathering, projected", "s"),
    ScaleFigure("reducing, projected", "s"),
    ScaleFigure("report time", "s", 10),
    ScaleFigure("report memory", "MB", 1000),
    ScaleFigure("time to finish a run", "s"),
    ScaleFigure("memory to finish a run", "MB", 1000),
]
