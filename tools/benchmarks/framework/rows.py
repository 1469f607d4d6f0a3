"""A row is anything with a name and measure(), so a suite may bring kinds of its own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

from .workbench import FLOOR, WAITSCOPE, Bench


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


def cheapest_peer(added: Mapping[str, float]) -> float | None:
    """None if there is no peer, or if noise hides its cost."""
    cost = min((cost for name, cost in added.items() if name not in (FLOOR, WAITSCOPE)), default=0)
    return cost if cost > 0 else None
