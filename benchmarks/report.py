"""Format the output of `make bench`: values, targets and a `met` or `missed` verdict."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

COMPARISONS = {"at most": operator.le, "at least": operator.ge, "under": operator.lt}


@dataclass(frozen=True)
class MetricResult:
    """A measured `value` and its `target`.

    For example, `MetricResult("/roll, p50", 1.8, "at most", 3, "× baseline", "0.54 ms")`.
    """

    name: str
    value: float
    comparison: Literal["at most", "at least", "under"]
    target: float
    unit: str = ""
    detail: str = ""

    @property
    def is_target_met(self) -> bool:
        return bool(COMPARISONS[self.comparison](self.value, self.target))

    def __str__(self) -> str:
        value_text = self._format_value(round(self.value, 2))
        target_text = f"target {self.comparison} {self._format_value(self.target)}"
        verdict = "met" if self.is_target_met else "missed"
        return f"{self.name:<44} {value_text:<16} {self.detail:<30} {target_text:<30} {verdict}"

    def _format_value(self, number: float) -> str:
        separator = " " if self.unit[:1].isalpha() else ""
        return f"{number:g}{separator}{self.unit}"


@dataclass(frozen=True)
class InterfaceResult:
    """The results for one interface.

    `groups` has, for each rule system, the median latency and (ratio, maximum ratio) pairs.
    """

    name: str
    groups: list[tuple[float, list[tuple[float, float | None]]] | None]

    @property
    def worst_target_fraction(self) -> float:
        """The largest ratio, as a fraction of its target."""
        ratios = (pair for group in self.groups if group for pair in group[1])
        return max(ratio / target for ratio, target in ratios if target)

    @property
    def is_target_met(self) -> bool:
        return self.worst_target_fraction <= 1

    @staticmethod
    def format_header(systems: Iterable[str], columns: Iterable[str]) -> str:
        cells = "".join(f"{column:>8} " for column in columns)
        return " " * 38 + "".join(f"{system + ' ms':>9}{cells}" for system in systems)

    def __str__(self) -> str:
        text = f"{self.name:<38}"
        for group in self.groups:
            cells = f"{group[0] * 1000:9.2f}" if group else ""
            for ratio, target in group[1] if group else ():
                cells += f"{ratio:8.2f}{'*' if target and ratio > target else ' '}"
            text += f"{cells:<45}"
        return f"{text} {'met' if self.is_target_met else 'missed'}"
