"""Builds the programs to be timed, each when it is first asked for."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"

_PROFILED = ["-prof", "-fprof-auto-top", "-eventlog"]
_GHC_OPTIONS: dict[str, list[str]] = {
    "plain": [],
    "prof": _PROFILED,
    "threaded": [*_PROFILED, "-threaded"],
}


def _build(*command: str | Path) -> None:
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{done.stdout}bench/runtime: {command[0]} failed")


@cache
def _configure() -> None:
    _build(ROOT / "scripts/install-packages", "build", "bench-wide")
    settings = BUILD / "CMakeCache.txt"
    fresh = [] if settings.exists() else ["-G", "Ninja", "-DCMAKE_UNITY_BUILD=ON"]
    _build("cmake", "-S", ROOT, "-B", BUILD, "-DDRAGNET_BENCHMARKS=ON", *fresh)
    if not {"CMAKE_BUILD_TYPE:STRING=Release", "DRAGNET_SANITIZE:STRING="}.issubset(
        settings.read_text().splitlines()
    ):
        sys.exit(f"bench/runtime: {BUILD} must be a Release build without sanitizers")


@cache
def target(name: str) -> Path:
    _configure()
    _build("cmake", "--build", BUILD, "--parallel", str(os.cpu_count()), "--target", name)
    return BUILD / "bin" / name


def twin(name: str, plain: bool = False) -> Path:
    return target(f"twin-{name}-plain" if plain else f"twin-{name}")


def haskell(name: str, way: str) -> Path:
    _configure()
    source = ROOT / "bench/twins/haskell" / f"{name}.hs"
    program = BUILD / "ghc" / f"{name}-{way}"
    if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
        program.parent.mkdir(exist_ok=True)
        options = ["-O2", "-rtsopts", "-fforce-recomp", *_GHC_OPTIONS[way]]
        _build("ghc", *options, "-outputdir", f"{program}.o", "-o", program, source)
    return program
