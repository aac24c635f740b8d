"""The sections on what each flag costs."""

from .measure import Command, race
from .options import Options
from .programs import haskell, twin
from .tables import Ratio, Row, megabytes, print_table, seconds, speed_up
from .versus_ghc import grouped_rows
from .workloads import BY_NAME, Workload

_FLAGS = [
    *["-l", "-la", "-s", "-xc", "-M1g", "-K100m", "-N2", "-p", "-P", "-pa", "-pj", "-p -l"],
    *["-p -V0.0001", "-hc", "-hm", "-hd", "-hy", "-hT", "-hi", "-hb", "-hr", "-hi -l"],
    *["-he --automatic-era-increment", "-hc -hbdrag,void", "-hc -hrSYSTEM", "-hd -hCmain"],
    *["-hc -L200", "-hi -l --census-bytes=10m"],
]
# Small, since each runs under every flag: many closures, many cycles and many stacks.
_FLAG_WORKLOADS = {"table": "200000", "memo": "15", "stacks": "5"}
_START_UP_REPEATS = 20


def interval(options: Options) -> None:
    def cells(workload: Workload) -> Row:
        program, argument = twin(workload.name), workload.argument(options.small)
        commands = {i: Command(program, argument, f"-hi -l {i}") for i in ("-i0.1", "-i0.001")}
        seldom, often = race(commands, options.repeats).values()
        ratios = [speed_up(often, seldom), Ratio(often.cpu / seldom.cpu)]
        return [seconds(seldom), seconds(often), *ratios]

    header = ["Workload", "`-i0.1`, s", "`-i0.001`, s", "Ratio", "In CPU time"]
    print_table("A census every millisecond: `-hi -l`", header, grouped_rows(options, cells))


def flags(options: Options) -> None:
    names = [one.name for one in options.chosen([BY_NAME[name] for name in _FLAG_WORKLOADS])]
    if not names:
        return
    races = [
        race(
            {one: Command(twin(name), _FLAG_WORKLOADS[name], one) for one in ["", *_FLAGS]},
            options.repeats,
        )
        for name in names
    ]
    rows: list[Row] = [["none, s", *(seconds(runs[""]) for runs in races)]]
    rows += [[f"`{one}`", *(speed_up(runs[one], runs[""]) for runs in races)] for one in _FLAGS]
    header = ["Flags", *(f"{name} {_FLAG_WORKLOADS[name]}" for name in names)]
    print_table("Other flags: time ÷ time with none", header, rows)


def start_up(options: Options) -> None:
    rows: list[Row] = []
    for one in (None, "", "-hc -l", "-hb -l", "-hr", "-p"):
        plain = one is None
        ghc = Command(haskell("queens", "plain" if plain else "prof"), "4", one or "")
        ours = Command(twin("queens", plain), "4", one or "")
        runs = race({"ghc": ghc, "ours": ours}, _START_UP_REPEATS * options.repeats).values()
        label = "plain build" if plain else f"`{one}`" if one else "none"
        times = [f"{1000 * run.wall:.1f}" for run in runs]
        rows.append([label, *times, *(megabytes(run.peak) for run in runs)])
    header = ["Flags", "GHC, ms", "Dragnet, ms", "GHC, MB", "Dragnet, MB"]
    print_table("Start-up and exit: queens 4", header, rows)
