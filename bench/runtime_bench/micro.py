"""The section that runs the Google Benchmark programs of bench/micro."""

import json
import subprocess
from operator import itemgetter

from .options import Options
from .programs import target
from .tables import Row, print_table


def _times(program: str, options: Options) -> dict[str, str]:
    arguments = ["--benchmark_format=json", "--benchmark_min_time=0.1"]
    arguments.append(f"--benchmark_repetitions={options.repeats}")
    report = json.loads(subprocess.check_output([target(program), *arguments]))
    runs = [one for one in report["benchmarks"] if one["run_type"] == "iteration"]
    times: dict[str, str] = {}
    for name in (one["name"] for one in runs):
        best = min((one for one in runs if one["name"] == name), key=itemgetter("real_time"))
        unit = best["time_unit"].replace("us", "µs")
        times[name.split("/iterations")[0]] = f"{best['real_time']:,.1f} {unit}"
    return times


def micro(options: Options) -> None:
    profiling = _times("micro-closures", options)
    plain = _times("micro-closures-plain", options)
    rows: list[Row] = [[f"`{name}`", time, plain.get(name, "")] for name, time in profiling.items()]
    for program in ("micro-census", "micro-ipe"):
        rows += [[f"`{name}`", time, ""] for name, time in _times(program, options).items()]
    print_table("Single operations", ["Operation", "Profiling build", "Plain build"], rows)
