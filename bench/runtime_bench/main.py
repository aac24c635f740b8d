"""The command line."""

import argparse
import contextlib
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from . import flag_costs, memory, micro, programs, versus_ghc
from .options import Options
from .paste import paste
from .workloads import BY_NAME, PARALLEL, TWINS, WIDE

SECTIONS: dict[str, Callable[[Options], None]] = {
    "heap": versus_ghc.heap,
    "biography": versus_ghc.biography,
    "retainers": versus_ghc.retainers,
    "time": versus_ghc.time_profile,
    "plain": versus_ghc.plain,
    "parallel": versus_ghc.parallel,
    "interval": flag_costs.interval,
    "flags": flag_costs.flags,
    "start-up": flag_costs.start_up,
    "growth": memory.growth,
    "contexts": memory.contexts,
    "micro": micro.micro,
}
GROUPS = {"twins": TWINS, "others": WIDE}


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text} is not a positive whole number")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bench/runtime",
        description="Times the closure runtime beside GHC, and prints Markdown tables.",
        epilog="example: bench/runtime heap plain --only twins --repeats 5",
    )
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)} (all)")
    add(
        "--only",
        nargs="+",
        default=[],
        choices=[*GROUPS, *BY_NAME],
        metavar="WORKLOAD",
        help=", ".join([*GROUPS, *BY_NAME]),
    )
    add("--repeats", type=_positive, default=3, metavar="N", help="take the best of N runs (3)")
    add("--limit", type=_positive, default=5, metavar="SECONDS", help="for GHC's -hr runs (5)")
    add("--soak", type=_positive, default=10, metavar="SECONDS", help="at -i0.001 (10)")
    add("--small", action="store_true", help="give the workloads tiny inputs")
    add("--build-only", action="store_true", help="build every program, and time none")
    add("--paste", type=Path, metavar="FILE", help="put a saved run into docs/performance.md")
    return parser


def _build_everything() -> None:
    programs.target("benchmarks")
    for workload in TWINS + WIDE:
        programs.haskell(workload.name, "prof")
        programs.haskell(workload.name, "plain")
    for workload in PARALLEL:
        programs.haskell(workload.name, "threaded")


def main() -> None:
    parser = _parser()
    given = parser.parse_args()
    if given.paste:
        if not given.paste.is_file():
            parser.error(f"{given.paste} is not a file")
        return paste(given.paste)
    if unknown := [name for name in given.sections if name not in SECTIONS]:
        parser.error(f"no section is called {unknown[0]}: choose from {', '.join(SECTIONS)}")
    only = {one.name for name in given.only for one in GROUPS.get(name) or [BY_NAME[name]]}
    options = Options(given.repeats, given.limit, given.soak, given.small, frozenset(only))

    if given.build_only or not given.sections:
        print("building", file=sys.stderr)
        _build_everything()
    if given.build_only:
        return
    os.environ.pop("GHCRTS", None)
    with tempfile.TemporaryDirectory() as logs, contextlib.chdir(logs):
        for name in given.sections or SECTIONS:
            start = time.monotonic()
            SECTIONS[name](options)
            print(f"{name} took {time.monotonic() - start:.0f} s", file=sys.stderr)
