"""What Waitscope adds to empty OpenMP constructs."""

from .framework import Operation, Program

CLANG = Program("openmp.c", mpi=True, openmp=True)
BOUND = {"OMP_PROC_BIND": "true"}

REGION = Operation("parallel for, 1 thread", CLANG, ["parallel_for"], limit_reads=22.8)
TEAM = Operation("parallel for, 2 threads", CLANG, ["parallel_for"], threads=2, environment=BOUND,
                 limit_reads=34.9)
TASK = Operation("task", CLANG, ["task"], limit_reads=2.5)
CRITICAL = Operation("critical", CLANG, ["critical"], limit_reads=10.1, unseen_by=["talp"])

ROWS = [
    REGION,
    TEAM,
    TASK,
    CRITICAL,
    Operation("untied task and taskwait", CLANG, ["taskwait"], most_rounds=3),
    Operation("lock", CLANG, ["lock"], unseen_by=["talp"], most_rounds=3),
    Operation("barrier, 2 threads", CLANG, ["barrier"], threads=2, environment=BOUND,
              most_rounds=3),
    Operation("dynamic chunk, 2 threads", CLANG, ["chunk"], threads=2, environment=BOUND,
              has_floor=False, most_rounds=3),
]
