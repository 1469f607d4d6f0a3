"""The row for what a tool adds to a whole run, from the launcher's start to its end."""

import random
import statistics
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from .rows import Result, cheapest_peer
from .workbench import NO_TOOL, WAITSCOPE, Bench, Launch, Tool, Trial

RESAMPLINGS = 400


def middle_mean(values: Sequence[float]) -> float:
    """Of the middle half: nearly as sharp as the mean, and deaf to a disturbed run."""
    quarter = len(values) // 4
    return statistics.fmean(sorted(values)[quarter:len(values) - quarter])


def added_seconds(seconds: Mapping[str, Sequence[float]],
                  rounds: Sequence[int]) -> dict[str, float]:
    plain = seconds[NO_TOOL]
    return {name: middle_mean([times[i] - plain[i] for i in rounds])
            for name, times in seconds.items() if name != NO_TOOL}


def spread(values: Sequence[float]) -> float:
    """The standard deviation by quantiles, which a ratio's long tails leave alone."""
    cuts = statistics.quantiles(values, n=100)
    return (cuts[83] - cuts[15]) / 2


@dataclass(frozen=True)
class WholeProgram:
    """The difference within a round, in "%" or "ms", with its standard error from resampling.

    Without `limit`, the limit is half the cheapest peer's cost.
    """

    name: str
    launch: Callable[[Bench], Launch]
    unit: str = "%"
    limit: float | None = None
    tool: Callable[[Bench], Tool] = lambda bench: bench.waitscope
    peers: Callable[[Bench], Sequence[Tool]] = lambda bench: bench.peers
    seconds: float = 0  # Rounds are added until this time has passed.
    most_rounds: int = 1000
    is_limited_by_peers: bool = True

    def measure(self, bench: Bench) -> Result:
        launch = self.launch(bench)
        trials = {tool.name: Trial(launch, tool)
                  for tool in [Tool(NO_TOOL), self.tool(bench), *self.peers(bench)]}
        seconds = bench.interleave(trials, lambda outcome: outcome.seconds,
                                   bench.rounds_up_to(self.most_rounds),
                                   0 if bench.quick else self.seconds)
        rounds = range(len(seconds[NO_TOOL]))
        base = middle_mean(seconds[NO_TOOL])
        scale = 100 / base if self.unit == "%" else 1000
        added = added_seconds(seconds, rounds)
        resampled = [added_seconds(seconds, random.choices(rounds, k=len(rounds)))
                     for _ in range(RESAMPLINGS)]

        def error(values: Sequence[float], digits: int) -> str:
            return f" ± {spread(values):.{digits}f}" if len(rounds) > 2 else ""

        words = [f"{name} {scale * cost:.1f}" + error([scale * each[name] for each in resampled], 1)
                 for name, cost in added.items()]
        limit, peer = self.limit, cheapest_peer(added)
        if peer is not None:
            ratios = [each[WAITSCOPE] / (cheapest_peer(each) or 1e-9) for each in resampled]
            words.append("noise hides the ratio" if spread(ratios) > 1 else
                         f"{added[WAITSCOPE] / peer:.2f}{error(ratios, 2)} of the cheapest peer")
            if limit is None and self.is_limited_by_peers:
                limit = scale * peer / 2
        return Result(scale * added[WAITSCOPE], self.unit, limit,
                      ", ".join([*words, f"on top of {base:.3f} s", f"{len(rounds)} rounds"]))
