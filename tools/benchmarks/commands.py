"""How long each command takes on a small run, and how that grows with ranks and with sites."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from .framework import Bench, Figure, Launch, Result, Row
from .framework.programs import PROJECT
from .framework.workbench import execute
from .process import small_job

# Ranks, sites and threads of a synthetic job, and of one with ten times the work.
GROWTHS = {"4,000 ranks": ((400, 50, 2), (4000, 50, 2)),
           "10,000 sites": ((4, 1000, 2), (4, 10_000, 2))}
FORMATS = ["json", "csv", "folded", "pprof", "cubex", "tau", "perfetto"]


def small_run(bench: Bench, ranks: int) -> Path:
    directory = bench.scratch / f"small-run-{ranks}"
    if not directory.exists():
        directory.mkdir()
        bench.run(replace(small_job(bench), ranks=ranks), bench.waitscope, directory)
    return directory / "run"


def synthetic_run(bench: Bench, shape: tuple[int, int, int]) -> Path:
    """The directory of a job with these ranks, sites and threads."""
    directory = bench.scratch / "-".join(map(str, shape))
    if not directory.exists():
        synthesize = PROJECT / "bazel-bin/tests/reports/synthesize"
        if not synthesize.exists():
            execute(["bazel", "build", "//tests/reports:synthesize"], PROJECT, {})
        directory.mkdir()
        execute([str(synthesize), *map(str, shape), "profile.wsp"], directory, {})
    return directory


def seconds(bench: Bench, command: str, run: Path | None = None,
            on_one_rank: Path | None = None) -> float:
    """The best of a few tries."""
    words = [word.format(run=run, on_one_rank=on_one_rank) for word in command.split()]
    times: list[float] = []
    while len(times) < 3 and sum(times) < 0.3:
        with tempfile.TemporaryDirectory(dir=bench.scratch) as directory:
            times.append(bench.run(Launch([str(bench.prefix / "bin/waitscope"), *words]),
                                   directory=Path(directory)).seconds)
    return min(times)


@dataclass(frozen=True)
class Growth:
    """The most that ten times the input multiplies a command's time by."""

    name: str
    command: str

    def measure(self, bench: Bench) -> Result:
        small = seconds(bench, self.command, small_run(bench, 2), small_run(bench, 1))
        words = [f"small run {small:.3f} s"]
        factors = []
        for name, shapes in GROWTHS.items():
            tenth, whole = (seconds(bench, self.command, synthetic_run(bench, shape),
                                    synthetic_run(bench, (1, 50, 2)))
                            for shape in shapes)
            factors.append(whole / tenth)
            words.append(f"{name} {whole:.3f} s ({factors[-1]:.1f} x a tenth)")
        return Result(max(factors), "x", 20, ", ".join(words))


ROWS: list[Row] = [
    Growth("report", "report {run}"),
    Growth("report --html", "report {run} --html page.html"),
    Growth("score", "score {run} -r"),
    Growth("diff", "diff {run} {run}"),
    Growth("scaling", "scaling {on_one_rank} {run}"),
    Growth("top", "top {run} --once"),
    *(Growth(f"export {name}", f"export {{run}} --format {name} -o out") for name in FORMATS),
    Figure("doctor", lambda bench: seconds(bench, "doctor"), "s"),
    Figure("options", lambda bench: 1000 * seconds(bench, "options"), "ms"),
]
