"""Two operations of mpi.c through mpi4py, timed as timing.h does."""

import importlib
import sys
import timeit

MPI = importlib.import_module("mpi4py.MPI")
WORLD = MPI.COMM_WORLD
OUT, IN = bytearray(8), bytearray(8)
COUNT = 2000


def exchange() -> None:
    MPI.Request.Waitall([WORLD.Irecv(IN, 0), WORLD.Isend(OUT, 0)])


OPERATIONS = {"iprobe": WORLD.Iprobe, "exchange": exchange}
print("figure", 1e9 * min(timeit.repeat(OPERATIONS[sys.argv[1]], number=COUNT, repeat=40)) / COUNT)
