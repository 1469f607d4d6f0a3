"""The kinds of row. A suite may also bring its own: anything with a name and measure()."""

import math
import statistics
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from .programs import Program
from .workbench import FLOOR, NO_TOOL, WAITSCOPE, Bench, Launch, Tool


@dataclass(frozen=True)
class Result:
    value: float
    unit: str
    limit: float | None = None
    remark: str = ""
    is_lower_limit: bool = False

    @property
    def meets_limit(self) -> bool:
        if self.limit is None:
            return True
        return self.value >= self.limit if self.is_lower_limit else self.value <= self.limit


class Row(Protocol):
    @property
    def name(self) -> str: ...

    def measure(self, bench: Bench) -> Result: ...


def compare(added: Mapping[str, float], digits: int) -> tuple[float | None, list[str]]:
    """Half the cheapest peer's cost, and words on every tool but Waitscope."""
    words = [f"{name} {cost:.{digits}f}" for name, cost in added.items() if name != WAITSCOPE]
    cheapest = min((cost for name, cost in added.items() if name not in (FLOOR, WAITSCOPE)),
                   default=0.0)
    if cheapest <= 0:
        return None, words
    return cheapest / 2, [*words, f"{added[WAITSCOPE] / cheapest:.2f} of the cheapest peer"]


@dataclass(frozen=True)
class Operation:
    """What a tool adds to the figure that a program prints (programs/timing.h).

    It is the best round with the tool less the best without. The limit is half the cheapest
    peer's cost where peers are compared, and otherwise `limit_reads` clock reads, or `limit`.
    """

    name: str
    program: Program
    arguments: Sequence[str] = ()
    ranks: int = 0
    threads: int = 1
    environment: Mapping[str, str] = field(default_factory=dict)
    limit_reads: float | None = None
    limit: float | None = None
    unit: str = "ns"
    has_floor: bool = True
    has_peers: bool = True
    unseen_by: Sequence[str] = ()  # Peers, by name, that do not record this event.

    def measure(self, bench: Bench) -> Result:
        stack = self.program.stack
        tools = [Tool(NO_TOOL), *([bench.floor(stack)] if self.has_floor else []), bench.waitscope,
                 *(peer for peer in bench.peers
                   if self.has_peers and peer.name.lower() not in self.unseen_by)]
        launch = Launch([bench.build(self.program), *self.arguments], self.ranks, self.threads,
                        self.environment, stack)
        values = bench.interleave(launch, tools, lambda outcome: outcome.figure, bench.rounds)
        base = min(values.pop(NO_TOOL))
        added = {name: min(rounds) - base for name, rounds in values.items()}
        half_peer, words = compare(added, 1)
        limit = self.limit
        if self.unit == "ns":
            of_limit = f" of {self.limit_reads}" if self.limit_reads else ""
            words.insert(0, f"{added[WAITSCOPE] / bench.clock_read_ns:.1f}{of_limit} clock reads")
        if self.limit_reads is not None:
            limit = half_peer or self.limit_reads * bench.clock_read_ns
        return Result(added[WAITSCOPE], self.unit, limit,
                      ", ".join([*words, f"on top of {base:.1f}"]))


@dataclass(frozen=True)
class WholeProgram:
    """What a tool adds to a whole run, its report included, in "%" or "ms".

    It is the median over the rounds of the difference within one round, with its standard error.
    Without `limit`, the limit is half the cheapest peer's cost.
    """

    name: str
    launch: Callable[[Bench], Launch]
    unit: str = "%"
    limit: float | None = None
    tool: Callable[[Bench], Tool] = lambda bench: bench.waitscope

    def measure(self, bench: Bench) -> Result:
        values = bench.interleave(self.launch(bench),
                                  [Tool(NO_TOOL), self.tool(bench), *bench.peers],
                                  lambda outcome: outcome.seconds, bench.rounds)
        plain = values.pop(NO_TOOL)
        base = statistics.median(plain)
        scale = 100 / base if self.unit == "%" else 1000
        differences = {name: [scale * (ours - theirs) for ours, theirs in zip(rounds, plain)]
                       for name, rounds in values.items()}
        added = {name: statistics.median(rounds) for name, rounds in differences.items()}
        half_peer, words = compare(added, 1)
        if bench.rounds > 1:
            error = statistics.stdev(differences[WAITSCOPE]) * math.sqrt(math.pi / 2 / bench.rounds)
            words.insert(0, f"error {error:.1f}")
        return Result(added[WAITSCOPE], self.unit, self.limit or half_peer,
                      ", ".join([*words, f"on top of {base:.3f} s"]))


@dataclass(frozen=True)
class Figure:
    """Any one number."""

    name: str
    compute: Callable[[Bench], float]
    unit: str
    limit: float | None = None
    is_lower_limit: bool = False

    def measure(self, bench: Bench) -> Result:
        return Result(self.compute(bench), self.unit, self.limit, "", self.is_lower_limit)
