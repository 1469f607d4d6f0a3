"""Rows for what a tool adds to the figure that a program prints (programs/timing.h)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from .programs import SOURCES, Program, Stack
from .rows import Result, cheapest_peer
from .workbench import FLOOR, NO_TOOL, WAITSCOPE, Bench, Launch, Tool, Trial, find_stack


@dataclass(frozen=True)
class Operation:
    """It is the best round with the tool less the best without.

    The limit is half the cheapest peer's cost where peers are compared, and otherwise
    `limit_reads` clock reads, or `limit`.
    """

    name: str
    program: Program
    arguments: Sequence[str] = ()
    ranks: int = 0
    threads: int = 1
    environment: Mapping[str, str] = field(default_factory=dict)
    settings: Mapping[str, str] = field(default_factory=dict)  # Variables for Waitscope's runs.
    preload: Program | None = None
    stack: str = ""  # One of tools/mpi_stacks; by default the system's MPICH.
    limit_reads: float | None = None
    limit: float | None = None
    unit: str = "ns"
    has_floor: bool = True
    has_peers: bool = True
    unseen_by: Sequence[str] = ()  # Peers, by name, that do not record this event.
    most_rounds: int = 1000

    def launch(self, bench: Bench) -> Launch:
        stack = find_stack(self.stack) if self.stack else Stack()
        if self.program.source.endswith(".py"):
            command = [f"{stack.conda}/bin/python", "-I", str(SOURCES / self.program.source)]
        else:
            command = [bench.build(replace(self.program, stack=stack))]
        preload = {"LD_PRELOAD": bench.build(self.preload)} if self.preload else {}
        return Launch([*command, *self.arguments], self.ranks, self.threads,
                      {**self.environment, **preload}, stack)

    def trials(self, bench: Bench, others: Sequence[Tool] = ()) -> dict[str, Trial]:
        launch = self.launch(bench)
        tools = [Tool(NO_TOOL), bench.waitscope.given(self.settings), *others]
        return {tool.name: Trial(launch, tool) for tool in tools}

    def measure(self, bench: Bench) -> Result:
        peers = bench.tracing_peers if "WAITSCOPE_TRACE" in self.settings else bench.peers
        others = [*([bench.floor()] if self.has_floor else []),
                  *(peer for peer in peers
                    if self.has_peers and peer.name.lower() not in self.unseen_by)]
        best = best_figures(bench, self.trials(bench, others), self.most_rounds)
        base = best.pop(NO_TOOL)
        added = {name: figure - base for name, figure in best.items()}
        ours, peer = added[WAITSCOPE], cheapest_peer(added)
        words = [f"{name} {cost:.1f}" for name, cost in added.items() if name != WAITSCOPE]
        if peer is not None:
            words.append(f"{ours / peer:.2f} of the cheapest peer")
        if added.get(FLOOR, 0) > 0:
            words.append(f"{ours / added[FLOOR]:.1f} floors")
        if self.unit == "ns":
            words.append(f"{ours / bench.clock_read_ns:.1f} clock reads")
        limit = self.limit
        if self.limit_reads is not None:
            limit = peer / 2 if peer else self.limit_reads * bench.clock_read_ns
        return Result(ours, self.unit, limit, ", ".join([*words, f"on top of {base:.1f}"]))


@dataclass(frozen=True)
class Variant:
    """An operation's cost over that of its simple case, both from the same rounds."""

    operation: Operation
    simple: Operation
    limit: float | None = 2

    @property
    def name(self) -> str:
        return self.operation.name

    def measure(self, bench: Bench) -> Result:
        simple = {f"simple {name}": trial for name, trial in self.simple.trials(bench).items()}
        best = best_figures(bench, {**self.operation.trials(bench), **simple}, 5)
        cost = best[WAITSCOPE] - best[NO_TOOL]
        simple_cost = best[f"simple {WAITSCOPE}"] - best[f"simple {NO_TOOL}"]
        return Result(cost / simple_cost, "x", self.limit,
                      f"{cost:.1f} ns on top of {best[NO_TOOL]:.1f}, "
                      f"against {simple_cost:.1f} ns for {self.simple.name}")


def best_figures(bench: Bench, trials: Mapping[str, Trial], most_rounds: int) -> dict[str, float]:
    values = bench.interleave(trials, lambda outcome: outcome.figure,
                              bench.rounds_up_to(most_rounds))
    return {name: min(figures) for name, figures in values.items()}
