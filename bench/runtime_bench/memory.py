"""The sections on memory, which use the programs of bench/probes."""

from pathlib import Path

from .measure import Command, run, status_bytes, watch
from .options import Options
from .programs import target
from .tables import Row, megabytes, print_table


def growth(options: Options) -> None:
    runs = {
        "10,000 censuses": ("censuses 10000", "--no-automatic-heap-samples"),
        "100,000 censuses": ("censuses 100000", "--no-automatic-heap-samples"),
        f"{options.soak} s at `-i0.001`": (f"seconds {options.soak}", "-i0.001"),
    }
    rows: list[Row] = []
    for label, (arguments, clock) in runs.items():
        samples = watch(Command(target("probe-steady"), arguments, f"-hb -l -olsteady.log {clock}"))
        during = [samples[len(samples) * percent // 100] for percent in (25, 50, 75)]
        sizes = [Path("steady.log").stat().st_size, *during, max(samples)]
        rows.append([label, *map(megabytes, sizes)])
    header = ["Run", "Log, MB", "Resident at ¼, MB", "At ½", "At ¾", "Most"]
    print_table("Long runs on a steady heap: `-hb -l`", header, rows)


def contexts(_: Options) -> None:
    rows: list[Row] = []
    for count in (10_000, 100_000):
        done = run(Command(target("probe-contexts"), str(count), "-hc -l"))
        tables = status_bytes(done.output, "VmPTE")
        sizes = map(megabytes, (done.peak, tables, done.peak + tables))
        rows.append([f"{count:,}", *sizes, f"{done.wall:.2f}"])
    header = ["Contexts", "Peak resident, MB", "Page tables, MB", "Together, MB", "Time, s"]
    print_table("Suspended contexts: `-hc -l`", header, rows)
