"""Copies the tables of a run into the docs."""

import re
import sys
from pathlib import Path

from .programs import ROOT

_PAGE = ROOT / "docs/performance.md"
_TITLED_TABLE = re.compile(r"^### (.+)\n\n(?:\|.*\n)+", re.MULTILINE)


def paste(output: Path) -> None:
    """Each table takes the place of the one under the same heading."""
    tables = {found[1]: found[0] for found in _TITLED_TABLE.finditer(output.read_text())}
    page = _TITLED_TABLE.sub(lambda old: tables.pop(old[1], old[0]), _PAGE.read_text())
    if tables:
        sys.exit(f"bench/runtime: {_PAGE} has no table under: {', '.join(tables)}")
    _PAGE.write_text(page)
