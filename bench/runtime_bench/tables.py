"""Prints Markdown tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from .measure import CRASHED, MB, Run


@dataclass(frozen=True)
class Ratio:
    value: float
    at_least: bool = False

    def __str__(self) -> str:
        return f"{'> ' if self.at_least else ''}{self.value:.2f}"


Row = Sequence[str | Ratio]


def megabytes(size: float) -> str:
    return f"{size / MB:.1f}" if size < 100 * MB else f"{size / MB:.0f}"


def seconds(run: Run) -> str:
    if run is CRASHED:
        return "crashed"
    return f"> {run.wall:.0f}" if run.stopped else f"{run.wall:.2f}"


def speed_up(slow: Run, fast: Run) -> str | Ratio:
    return "" if slow is CRASHED else Ratio(slow.wall / fast.wall, slow.stopped)


def with_mean(rows: Sequence[Row], label: str = "mean") -> list[Row]:
    """Adds the geometric mean of the ratios in each column."""
    if len(rows) < 2:
        return list(rows)
    means: list[str | Ratio] = [f"**{label}**"]
    for column in list(zip(*rows))[1:]:
        ratios = [cell for cell in column if isinstance(cell, Ratio)]
        if not ratios:
            means.append("")
            continue
        mean = geometric_mean(ratio.value for ratio in ratios)
        means.append(f"**{Ratio(mean, any(ratio.at_least for ratio in ratios))}**")
    return [*rows, means]


def print_table(title: str, header: Sequence[str], rows: Sequence[Row]) -> None:
    if not rows:
        return
    print(f"### {title}\n")
    for row in (header, ["---", *["--:"] * (len(header) - 1)], *rows):
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)
