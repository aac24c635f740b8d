"""The programs of bench/twins, and their arguments."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Workload:
    name: str
    size: int
    small: int  # an argument for which the work is next to nothing

    def argument(self, small: bool) -> str:
        return str(self.small if small else self.size)


TWINS = [
    Workload("chain", 8_000_000, 100),
    Workload("mean", 12_000_000, 100),
    Workload("queens", 12, 4),
    Workload("stream", 60_000_000, 100),
    Workload("table", 1_000_000, 100),
    Workload("trees", 19, 4),
]
WIDE = [
    Workload("interp", 16_000, 10),
    Workload("parser", 30_000, 10),
    Workload("memo", 75, 1),
    Workload("arrays", 1_000_000, 100),
    Workload("stacks", 100, 1),
]
PARALLEL = [Workload("parfib", 42, 26), Workload("partrees", 16_384, 32)]

BY_NAME = {workload.name: workload for workload in TWINS + WIDE + PARALLEL}
