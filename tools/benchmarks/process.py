"""What Waitscope adds to a process as a whole: memory, and the time to start and finish."""

from .framework import Bench, Figure, Launch, Operation, Program, WholeProgram

PROGRAM = Program("memory.c", mpi=True, openmp=True)


def small_job(bench: Bench) -> Launch:
    return Launch([bench.build(PROGRAM), "1000"], ranks=2)


def memory_growth(bench: Bench) -> float:
    # Only the longer run would take a snapshot, whose one-time cost has a row of its own.
    few, many = (bench.run(Launch([bench.build(PROGRAM), str(events)],
                                  environment={"WAITSCOPE_SNAPSHOT": "0"}), bench.waitscope).figure
                 for events in (10**6, 10**7 if bench.quick else 10**8))
    return many - few


ROWS = [
    WholeProgram("start and finish, with reports", small_job, unit="ms", limit=30),
    Operation("memory per rank", PROGRAM, ["100000"], ranks=2, unit="MB", limit=3, has_floor=False),
    Operation("memory per rank, after a snapshot", PROGRAM, ["30000000"], unit="MB", limit=3,
              has_floor=False, has_peers=False),
    Figure("memory growth, 1e6 to 1e8 events", memory_growth, "MB", limit=0.5),
]
