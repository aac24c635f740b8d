"""The sections that time a twin beside its Haskell original."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from .measure import CRASHED, Command, Run, race
from .options import Options
from .programs import haskell, twin
from .tables import Ratio, Row, megabytes, print_table, seconds, speed_up, with_mean
from .workloads import PARALLEL, TWINS, WIDE, Workload

_COLUMNS = ["GHC, s", "Dragnet, s", "Speed-up", "In CPU time", "GHC, MB", "Dragnet, MB", "Memory"]


@cache
def _best_nursery(program: Path, argument: str, flags: str) -> str:
    runs = race(
        {size: Command(program, argument, f"{flags} {size}") for size in ("-A1m", "-A4m")}, 1
    )
    return min(runs, key=lambda size: runs[size].wall)


def _ghc(name: str, argument: str, way: str, flags: str, limit: float | None = None) -> Command:
    nursery = _best_nursery(haskell(name, "prof"), argument, "-hc -l")
    return Command(haskell(name, way), argument, f"{flags} {nursery}", limit, may_crash=True)


def _compare(ghc: Run, ours: Run) -> Row:
    times: Row = [seconds(ghc), seconds(ours), speed_up(ghc, ours)]
    if ghc.stopped or ghc is CRASHED:
        return [*times, "", "", megabytes(ours.peak), ""]
    peaks: Row = [megabytes(ghc.peak), megabytes(ours.peak), Ratio(ours.peak / ghc.peak)]
    return [*times, Ratio(ghc.cpu / ours.cpu), *peaks]


def grouped_rows(options: Options, cells: Callable[[Workload], Row]) -> list[Row]:
    rows: list[Row] = []
    for label, group in (("mean of the twins", TWINS), ("mean of the others", WIDE)):
        rows += with_mean([[one.name, *cells(one)] for one in options.chosen(group)], label)
    return rows


def heap(options: Options) -> None:
    def cells(workload: Workload) -> Row:
        name, argument = workload.name, workload.argument(options.small)
        commands = {flags: Command(twin(name), argument, flags) for flags in ("-hc -l", "-hi -l")}
        runs = race({"ghc": _ghc(name, argument, "prof", "-hc -l"), **commands}, options.repeats)
        return [*_compare(runs["ghc"], runs["-hc -l"]), speed_up(runs["ghc"], runs["-hi -l"])]

    header = ["Workload", *_COLUMNS, "Speed-up with `-hi -l`"]
    print_table("Heap profile: `-hc -l`", header, grouped_rows(options, cells))


def _same_flags(options: Options, title: str, flags: str, limit: float | None = None) -> None:
    def cells(workload: Workload) -> Row:
        name, argument = workload.name, workload.argument(options.small)
        ghc = _ghc(name, argument, "prof" if flags else "plain", flags, limit)
        ours = Command(twin(name, plain=not flags), argument, flags)
        runs = race({"ghc": ghc, "ours": ours}, options.repeats)
        return _compare(runs["ghc"], runs["ours"])

    print_table(title, ["Workload", *_COLUMNS], grouped_rows(options, cells))


def biography(options: Options) -> None:
    _same_flags(options, "Biography: `-hb -l`", "-hb -l")


def retainers(options: Options) -> None:
    _same_flags(options, "Retainers: `-hr`", "-hr", options.limit)


def time_profile(options: Options) -> None:
    _same_flags(options, "Time profile: `-p`", "-p")


def plain(options: Options) -> None:
    _same_flags(options, "Without profiling", "")


def parallel(options: Options) -> None:
    one_core, two_cores = "-N1 -hc -l", "-N2 -hc -l"
    rows: list[Row] = []
    for workload in options.chosen(PARALLEL):
        name, argument = workload.name, workload.argument(options.small)
        program = haskell(name, "threaded")
        nursery = _best_nursery(program, argument, two_cores)
        commands = {flags: Command(twin(name), argument, flags) for flags in (one_core, two_cores)}
        commands["ghc"] = Command(program, argument, f"{two_cores} {nursery}")
        runs = race(commands, options.repeats)
        scaling: Row = [seconds(runs[one_core]), speed_up(runs[one_core], runs[two_cores])]
        rows.append([name, *_compare(runs["ghc"], runs[two_cores]), *scaling])
    header = ["Workload", *_COLUMNS, "`-N1`, s", "`-N1` ÷ `-N2`"]
    print_table(f"Two cores: `{two_cores}`", header, with_mean(rows))
