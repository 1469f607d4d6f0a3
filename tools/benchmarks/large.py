"""The same operations on large inputs."""

from dataclasses import replace

from .framework import Operation, Variant
from .mpi import ALLREDUCE, EXCHANGE, IPROBE
from .openmp import CLANG


def large(name: str, simple: Operation, *arguments: str) -> Variant:
    return Variant(replace(simple, name=name, arguments=arguments), simple)


def on_64_threads(name: str, *arguments: str) -> Variant:
    """The figure is the slowest thread's."""
    alone = Operation("1 thread", CLANG, arguments, environment={"OMP_WAIT_POLICY": "passive"})
    return Variant(replace(alone, name=f"64 threads: {name}", threads=64), alone)


ROWS = [
    large("10,000 sites", IPROBE, "sites"),
    large("path 100 deep", IPROBE, "deep"),
    large("Sendrecv, with 12 arguments", ALLREDUCE, "sendrecv"),
    large("10,000 open requests", EXCHANGE, "requests"),
    large("1,000 communicators", EXCHANGE, "communicators"),
    large("MPI_THREAD_MULTIPLE", EXCHANGE, "exchange", "threads"),
    on_64_threads("task", "own_tasks"),
    on_64_threads("Iprobe", "own_probes", "threads"),
]
