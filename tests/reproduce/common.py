"""What the reproductions share: running the program, and printing a table."""

import json
import os
import pathlib
import subprocess
from typing import Any

import numpy.typing

Array = numpy.typing.NDArray[Any]

ROOT = pathlib.Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("PATCHSCOPE", str(ROOT / "build/release/bin/patchscope"))


def patchscope(*arguments: object) -> Any:
    """The subcommand's JSON. Its progress goes to the terminal."""
    return json.loads(subprocess.check_output([PROGRAM, *map(str, arguments), "--json"]))


def settings(values: dict[str, object]) -> list[str]:
    return [word for key, value in values.items() for word in ("--set", f"{key}={value}")]


def row(*cells: object) -> None:
    """A line of a Markdown table, printed at once, since the next may take an hour."""
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def headings(*cells: str) -> None:
    row(*cells)
    row(*["---"] * len(cells))
