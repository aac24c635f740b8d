"""Runs commands in the current folder, and measures them."""

import os
import resource
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path
from statistics import median

MB = 1e6
_SAMPLING_PERIOD = 0.01


@dataclass(frozen=True)
class Command:
    program: Path
    arguments: str
    flags: str = ""
    limit: float | None = None  # seconds
    may_crash: bool = False  # GHC 9.0.2 sometimes does, under -hb

    def words(self) -> list[str]:
        return [str(self.program), *self.arguments.split(), "+RTS", *self.flags.split()]


@dataclass(frozen=True)
class Run:
    wall: float
    cpu: float
    peak: float  # resident bytes
    output: str
    stopped: bool = False  # at its limit, so `wall` is a lower bound and the rest is unknown


CRASHED = Run(inf, inf, inf, "")


def _check(command: Command, status: int, errors: str) -> None:
    if status != 0:
        sys.exit(f"{errors}bench/runtime: {shlex.join(command.words())} ended with status {status}")


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(command: Command) -> Run:
    # The peak of a direct child would start from Python's own.
    words = ["/usr/bin/time", "-f", "%M", "-o", "peak", *command.words()]
    cpu, start = _children_cpu(), time.perf_counter()
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, process_group=0
    ) as child:
        try:
            output, errors = child.communicate(timeout=command.limit)
        except subprocess.TimeoutExpired as expired:
            return Run(expired.timeout, inf, inf, "", stopped=True)
        finally:
            if child.returncode is None:
                os.killpg(child.pid, signal.SIGKILL)
    wall = time.perf_counter() - start
    if command.may_crash and child.wait() > 128:
        print(f"bench/runtime: {shlex.join(command.words())} crashed", file=sys.stderr)
        return CRASHED
    _check(command, child.wait(), errors)
    return Run(wall, _children_cpu() - cpu, 1024 * int(Path("peak").read_text()), output)


def race(commands: Mapping[str, Command], repeats: int) -> dict[str, Run]:
    """Gives each command's least times and median peak.

    They must all print the same. One that reaches its limit is not run again. Each one's runs are
    consecutive, since a virtual machine may have to fetch back memory that has lain free.
    """
    runs: dict[str, list[Run]] = {name: [] for name in commands}
    for name, command in commands.items():
        for _ in range(repeats):
            if not any(earlier.stopped for earlier in runs[name]):
                runs[name].append(run(command))

    finished = {
        name: [one for one in own if not one.stopped and one is not CRASHED]
        for name, own in runs.items()
    }
    outputs = {one.output: commands[name] for name, own in finished.items() for one in own}
    if len(outputs) > 1:
        told = (f"{shlex.join(command.words())}\n{output}" for output, command in outputs.items())
        sys.exit("bench/runtime: these outputs differ\n" + "".join(told))
    return {name: _best(own) if own else runs[name][-1] for name, own in finished.items()}


def _best(runs: list[Run]) -> Run:
    return replace(
        min(runs, key=lambda one: one.wall),
        cpu=min(one.cpu for one in runs),
        peak=median(one.peak for one in runs),
    )


def status_bytes(status: str, field: str) -> int:
    """A size from the text of /proc/PID/status, which has none once the process has ended."""
    _, found, rest = status.partition(f"\n{field}:")
    return 1024 * int(rest.split()[0]) if found else 0


def watch(command: Command) -> list[int]:
    """Samples the resident bytes of a command while it runs."""
    samples = []
    with subprocess.Popen(command.words(), stdout=subprocess.DEVNULL) as child:
        while child.poll() is None:
            samples.append(status_bytes(Path(f"/proc/{child.pid}/status").read_text(), "VmRSS"))
            time.sleep(_SAMPLING_PERIOD)
    _check(command, child.wait(), "")
    return [sample for sample in samples if sample != 0]
