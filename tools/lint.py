#!/usr/bin/python3
"""Run clang-format, clang-tidy, flake8 and mypy: lint.py BUILD_DIR [FOLDER...].

clang-tidy spends most of its time in library headers, so it reads each folder as one translation
unit. File-local names must therefore differ within a folder. A folder that passed is remembered
by the hash of its preprocessed text.
"""
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES = "app|core|examples|library|tests|ui"
UNTYPED = ("tests/app/", "tests/python/")
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "patchscope-lint"
# One instruction set is enough to check a kernel, and GCC knows warnings that Clang does not.
EXTRA_FLAGS = ["-DHWY_COMPILE_ONLY_STATIC", "-Wno-unknown-warning-option", "-Wno-error"]


def project_files(folders: list[str], *suffixes: str) -> list[str]:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *folders]
    names = subprocess.check_output(listing, text=True).split("\0")
    return [name for name in names if name.endswith(suffixes) and Path(name).exists()]


def compile_flags(command: str) -> list[str]:
    command = re.sub(r" -o \S+| -c \S+", "", command)
    return shlex.split(command)[1:] + EXTRA_FLAGS


def tidy(unit: Path, sources: list[str], flags: list[str]) -> bool:
    unit.write_text("".join(f'#include "{source}"\n' for source in sorted(sources)))
    text = subprocess.run(["c++", "-E", "-P", "-C", *flags, unit], capture_output=True).stdout
    passed = CACHE / hashlib.sha256(text + (ROOT / ".clang-tidy").read_bytes()).hexdigest()
    if passed.exists():
        return True
    options = ["--quiet", "--config-file=.clang-tidy", f"--header-filter=^{ROOT}/({SOURCES})/"]
    result = subprocess.run(["clang-tidy", *options, unit, "--", *flags],
                            capture_output=True, text=True)
    if result.returncode == 0:
        passed.touch()
    else:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def compile_commands(build: Path) -> dict[str, str]:
    """By source file. The files of a batch share its command."""
    commands = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        files = [entry["file"]]
        if "/Unity/" in entry["file"]:
            files = re.findall(r'#include "(.*)"', Path(entry["file"]).read_text())
        commands.update(dict.fromkeys(files, entry["command"]))
    return commands


def tidy_folders(build: Path, sources: list[str]) -> bool:
    commands = compile_commands(build)
    folders: dict[str, list[str]] = defaultdict(list)
    for source in sources:
        # Each benchmark is a program of its own.
        unit = Path(source) if source.startswith("tests/bench/") else Path(source).parent
        folders["-".join(unit.parts)].append(source)
    for directory in (CACHE, build / "lint"):
        directory.mkdir(parents=True, exist_ok=True)

    def check(name: str) -> bool:
        outside = f"c++ -std=c++20 -I{ROOT} -I{ROOT}/library -DFUZZED_READER='\"npy\"'"
        command = commands.get(str(ROOT / folders[name][0]), outside)
        return tidy(build / "lint" / f"{name}.cpp", folders[name], compile_flags(command))

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(check, folders)))


def passes(command: list[str], files: list[str]) -> bool:
    return not files or subprocess.run(command + files).returncode == 0


def main(build: Path, folders: list[str]) -> int:
    os.chdir(ROOT)
    scripts = project_files(folders, ".py", ".pyi")
    results = {
        "clang-format": passes(["clang-format", "--dry-run", "--Werror"],
                               project_files(folders, ".cpp", ".h")),
        "clang-tidy": tidy_folders(build, project_files(folders, ".cpp")),
        "flake8": passes(["flake8"], scripts),
        "mypy": passes(["mypy", "--disallow-untyped-defs", "--ignore-missing-imports"],
                       [name for name in scripts if not name.startswith(UNTYPED)]),
    }
    for tool, clean in results.items():
        print(f"{tool}: {'clean' if clean else 'FAILED'}")
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:]))
