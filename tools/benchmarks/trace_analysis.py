"""How fast a trace is analysed, and how far the estimates of a run without one are from it."""

import resource
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from . import findings
from .framework import Bench, Launch, Program, Result, Row
from .framework.programs import PROJECT
from .framework.workbench import Failed, execute

# A wait under this share of all threads' time is no finding, so errors are measured against it.
LEAST_SHARE = 0.02


@cache
def helper(name: str) -> str:
    execute(["bazel", "build", f"//tests/trace:{name}"], PROJECT, {})
    return str(PROJECT / "bazel-bin/tests/trace" / name)


def traced_run(bench: Bench, launch: Launch, directory: Path) -> Path:
    """A run directory whose trace is still to be analysed."""
    bench.run(launch, bench.waitscope.given({"WAITSCOPE_TRACE": "1"}), directory)
    execute([helper("forget_replay"), "run/profile.wsp"], directory, {})
    return directory / "run"


def exact_report(bench: Bench, run: Path) -> Any:
    report = findings.report_of(bench, run)
    if not report["run"]["waits_are_exact"]:
        raise Failed(f"the trace was not used: {report['run']['notices']}")
    return report


def mix(kind: str, count: int, ranks: int, threads: int) -> Callable[[Bench, Path], Path]:
    def make(bench: Bench, directory: Path) -> Path:
        binary = bench.build(Program(str(findings.PROGRAMS / "tracing/mixes.c"), mpi=True,
                                     openmp=True, flags=(f"-I{findings.PROGRAMS}",)))
        launch = Launch([binary, kind, str(count // 5 if bench.quick else count)], ranks, threads)
        return traced_run(bench, launch, directory)
    return make


def ring(ranks: int, threads: int, steps: int) -> Callable[[Bench, Path], Path]:
    def make(bench: Bench, directory: Path) -> Path:
        execute([helper("synthesize"), "run", str(ranks), str(threads), str(steps)], directory, {})
        return directory / "run"
    return make


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@dataclass(frozen=True)
class Speed:
    """Events over the processor time of the whole of `waitscope report`, at the best of three."""

    name: str
    make: Callable[[Bench, Path], Path]

    def measure(self, bench: Bench) -> Result:
        with tempfile.TemporaryDirectory(dir=bench.scratch) as directory:
            run = self.make(bench, Path(directory))
            events = exact_report(bench, run)["trace"]["events"]
            tries = []
            for _ in range(bench.rounds_up_to(3)):
                before = processor_seconds()
                outcome = execute([str(bench.prefix / "bin/waitscope"), "report", "."], run, {})
                tries.append((processor_seconds() - before, outcome.seconds))
        seconds, wall = min(tries)
        return Result(events / seconds / 1e6, "M/s", 5, f"{events:,} events, {wall:.2f} s of wall "
                      "time", is_lower_limit=True)


def seconds_without_a_core(report: Any) -> float:
    return float(sum(thread["run_delay_s"] or 0 for thread in report["placement"]["threads"]))


def site_waits(report: Any) -> dict[str, float]:
    waits: dict[str, float] = {}
    for region in report["regions"]:
        if region["type"] == "MPI":
            site = f"{region['name']}:{region['line']}"
            waits[site] = waits.get(site, 0) + region["wait_s"]
    return waits


@dataclass(frozen=True)
class Estimates:
    """The worst error among the kinds of waiting and the MPI sites, within one traced run:
    of a few, the one whose threads were kept off their cores least."""

    planted: findings.Planted

    @property
    def name(self) -> str:
        return f"estimates of {self.planted.program}"

    def reports(self, bench: Bench) -> tuple[Any, Any]:
        with tempfile.TemporaryDirectory(dir=bench.scratch) as directory:
            run = traced_run(bench, self.planted.launch(bench), Path(directory))
            exact = exact_report(bench, run)
            (run / "traces.otf2").unlink()
            return exact, findings.report_of(bench, run)

    def measure(self, bench: Bench) -> Result:
        exact, estimated = min((self.reports(bench) for _ in range(bench.rounds_up_to(3))),
                               key=lambda pair: seconds_without_a_core(pair[0]))
        waits = {kind: total["wait_s"] for kind, total in exact["trace"]["waits"].items()}
        time = estimated["time"]
        locks = [region["wait_s"] for region in estimated["regions"] if "contended" in region]
        pairs: dict[str, tuple[float, float]] = {
            "MPI waiting": (time["mpi_wait_s"] or 0, exact["time"]["mpi_wait_s"] or 0),
            "barriers": (time["omp_imbalance_s"] or 0, waits["omp_barrier"] + waits["omp_tasks"]),
            "OpenMP locks": (sum(locks), waits["omp_lock"])}
        exact_sites = site_waits(exact)
        pairs |= {site: (wait, exact_sites[site]) for site, wait in site_waits(estimated).items()}
        least: float = LEAST_SHARE * time["total_s"]
        errors = {name: (guess - truth) / max(truth, least)
                  for name, (guess, truth) in pairs.items()}
        worst = max(errors, key=lambda name: abs(errors[name]))
        largest = max(pairs, key=lambda name: pairs[name][1])
        words = [f"{name}: estimated {pairs[name][0]:.4f} s, exact {pairs[name][1]:.4f} s"
                 for name in dict.fromkeys([worst, largest])]
        words.append(f"{seconds_without_a_core(exact):.3f} s without a core")
        return Result(100 * abs(errors[worst]), "%", 10, "; ".join(words))


ROWS: list[Row] = [
    Speed("halo and allreduce, 2 ranks", mix("halo", 300_000, 2, 1)),
    Speed("ping-pong, 2 ranks", mix("ping_pong", 500_000, 2, 1)),
    Speed("parallel loops, 2 threads", mix("regions", 300_000, 1, 2)),
    Speed("tasks, 2 threads", mix("tasks", 1_000_000, 1, 2)),
    Speed("critical sections, 2 threads", mix("locks", 1_000_000, 1, 2)),
    Speed("synthetic, 16 ranks of 16 threads", ring(16, 16, 5000)),
    Speed("synthetic, 128 ranks", ring(128, 1, 5000)),
    Speed("synthetic, 1,024 ranks", ring(1024, 1, 1000)),
    *(Estimates(planted) for planted in findings.ROWS
      if planted.place == 1 and (planted.ranks > 1 or planted.threads > 1)),
]
