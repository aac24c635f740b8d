"""What the sections are told."""

from dataclasses import dataclass

from .workloads import Workload


@dataclass(frozen=True)
class Options:
    repeats: int
    limit: float  # seconds, for GHC's -hr
    soak: int  # seconds
    small: bool
    only: frozenset[str]

    def chosen(self, workloads: list[Workload]) -> list[Workload]:
        return [one for one in workloads if not self.only or one.name in self.only]
