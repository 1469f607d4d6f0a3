"""What Waitscope adds to empty OpenMP constructs."""

from .framework import Operation, Program

CLANG = Program("openmp.c", mpi=True, openmp=True)
# With no tool, too, GCC's code runs on libomp here: the figure is the tool's, not the runtime's.
GCC_ON_LIBOMP = Program("openmp.c", mpi=True, openmp=True, gcc=True,
                        flags=("-Wl,--as-needed", "-l:libomp.so.5"))
BOUND = {"OMP_PROC_BIND": "true"}

ROWS = [
    Operation("parallel for, 1 thread", CLANG, ["parallel_for"], limit_reads=22.8),
    Operation("parallel for, 2 threads", CLANG, ["parallel_for"], threads=2, environment=BOUND,
              limit_reads=34.9),
    Operation("task", CLANG, ["task"], limit_reads=2.5),
    Operation("critical", CLANG, ["critical"], limit_reads=10.1, unseen_by=["talp"]),
    Operation("untied task and taskwait", CLANG, ["taskwait"]),
    Operation("lock", CLANG, ["lock"], unseen_by=["talp"]),
    Operation("barrier, 2 threads", CLANG, ["barrier"], threads=2, environment=BOUND),
    Operation("dynamic chunk, 2 threads", CLANG, ["chunk"], threads=2, environment=BOUND,
              has_floor=False),
    Operation("GCC parallel for, 2 threads", GCC_ON_LIBOMP, ["parallel_for"], threads=2,
              environment=BOUND, limit_reads=34.9),
    Operation("GCC task", GCC_ON_LIBOMP, ["task"], limit_reads=2.5),
]
