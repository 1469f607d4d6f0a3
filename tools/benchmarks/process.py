"""What Waitscope adds to a process as a whole: memory, and the time to start and finish."""

import shutil
from dataclasses import replace

from .framework import Bench, Figure, Launch, Operation, Program, Tool, WholeProgram

PROGRAM = Program("memory.c", mpi=True, openmp=True)
AFTER_SNAPSHOT = Operation("memory per rank, after a snapshot", PROGRAM, ["3000000"], unit="MB",
                           settings={"WAITSCOPE_SNAPSHOT": "0.05"}, limit=3, has_floor=False,
                           most_rounds=3)


def small_job(bench: Bench) -> Launch:
    return Launch([bench.build(PROGRAM), "1000"], ranks=2)


def without_reporter(bench: Bench) -> Tool:
    """A copy of the installation in which the library finds `true` where it expects the command."""
    copy = bench.scratch / "no-reporter"
    for source in [*bench.prefix.glob("lib/*.so"), bench.prefix / "bin/waitscope"]:
        folder = copy / ("lib" if source.suffix else "real-bin")
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, folder)
    (copy / "bin").mkdir()
    (copy / "bin/waitscope").symlink_to("/bin/true")
    return Tool(bench.waitscope.name, (str(copy / "real-bin/waitscope"), "run"))


def memory_growth(bench: Bench) -> float:
    # Only the longer run would take a snapshot, whose one-time cost has a row of its own.
    few, many = (bench.run(Launch([bench.build(PROGRAM), str(events)],
                                  environment={"WAITSCOPE_SNAPSHOT": "0"}), bench.waitscope).figure
                 for events in (10**6, 10**7 if bench.quick else 10**8))
    return many - few


ROWS = [
    WholeProgram("start and finish, before reporting", small_job, unit="ms", limit=10, seconds=3,
                 tool=without_reporter, peers=lambda _: []),
    WholeProgram("start and finish, with reports", small_job, unit="ms", limit=30, seconds=5),
    Operation("memory per rank", PROGRAM, ["100000"], ranks=2, unit="MB", limit=3, has_floor=False,
              most_rounds=3),
    AFTER_SNAPSHOT,
    replace(AFTER_SNAPSHOT, name="memory that ranks do not share, after a snapshot",
            arguments=["3000000", "RssAnon:"], limit=None),
    Figure("memory growth, 1e6 to 1e8 events", memory_growth, "MB", limit=0.5),
]
