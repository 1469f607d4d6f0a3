"""What Waitscope adds to MPI calls."""

from .framework import Operation, Program

C = Program("mpi.c", mpi=True)

IPROBE = Operation("Iprobe", C, ["iprobe"], ranks=1, limit_reads=3.9)
ALLREDUCE = Operation("Allreduce", C, ["allreduce"], ranks=1, limit_reads=3.8)
EXCHANGE = Operation("Irecv, Isend, Waitall", C, ["exchange"], ranks=1, limit_reads=11.7)
PING_PONG = Operation("ping-pong", C, ["ping_pong"], ranks=2, limit_reads=7.4)

ROWS = [
    IPROBE,
    ALLREDUCE,
    EXCHANGE,
    PING_PONG,
    Operation("Comm_rank", C, ["comm_rank"], ranks=1, limit_reads=3.9, has_floor=False,
              most_rounds=3),
]
