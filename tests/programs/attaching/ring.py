"""Passes an array round a ring, through an MPI that Python loads late."""
from array import array

from mpi4py import MPI

world = MPI.COMM_WORLD
outgoing = array("d", [world.rank] * 100)
incoming = array("d", [0] * 100)
for _ in range(25):
    world.Sendrecv(outgoing, (world.rank + 1) % world.size, recvbuf=incoming)
print("truth received", sum(incoming))
