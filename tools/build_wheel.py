#!/usr/bin/python3
"""Builds a wheel that carries the libraries it needs: build_wheel.py FOLDER."""
import os
import re
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NOTICE = """The libraries in patchscope.libs come from these Debian packages, whose copyright
notices are in this folder. `apt-get source` fetches the source that is named after each.

"""
# auditwheel counts on every system to have these, but containers and clusters' nodes often do not.
# Under another name, it bundles them.
ALIASES = {"libX11.so.6": "libX11-alias.so.6", "libexpat.so.1": "libexpat-alias.so.1"}


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def linked_libraries(package: Path) -> list[Path]:
    listing = output("ldd", next(package.glob("_core.*.so")))
    return [Path(path) for path in re.findall(r"=> (\S+) \(", listing)]


def copy_with_aliases(libraries: list[Path], folder: Path) -> None:
    """Copies the libraries that have an alias, and those that need them, which then ask for it."""
    folder.mkdir()
    for library in libraries:
        if library.name in ALIASES:
            shutil.copy(library, folder / ALIASES[library.name])
        for name in ALIASES.keys() & output("patchelf", "--print-needed", library).split():
            copy = folder / library.name
            if not copy.exists():
                shutil.copy(library, copy)
            output("patchelf", "--replace-needed", name, ALIASES[name], copy)


def add_licences(libraries: list[Path], package: Path) -> None:
    """Those of the Debian packages that hold the libraries."""
    patterns = [f"*/{library.resolve().name}" for library in libraries]
    found = output("dpkg-query", "--search", *patterns).splitlines()
    owners = sorted({line.partition(":")[0] for line in found})
    sources = output("dpkg-query", "--show", "--showformat",
                     "${Package} ${source:Package}=${source:Version}\n", *owners)
    folder = package / "licences"
    folder.mkdir()
    (folder / "README").write_text(NOTICE + sources)
    for owner in owners:
        shutil.copyfile(f"/usr/share/doc/{owner}/copyright", folder / owner)
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")


def main(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        venv.create(work / "tools", with_pip=True)

        def run(*arguments: str | Path) -> None:
            subprocess.run([work / "tools/bin/python", "-m", *arguments], check=True)

        run("pip", "install", "--quiet", "auditwheel", "wheel")
        run("pip", "wheel", "--no-deps", "--wheel-dir", work, ROOT)
        plain = next(work.glob("*.whl"))
        run("wheel", "unpack", "--dest", work / "unpacked", plain)
        unpacked = next((work / "unpacked").iterdir())
        libraries = linked_libraries(unpacked / "patchscope")
        add_licences(libraries, unpacked / "patchscope")
        run("wheel", "pack", "--dest-dir", work, unpacked)
        for earlier in folder.glob("patchscope-*.whl"):
            earlier.unlink()
        copy_with_aliases(libraries, work / "aliases")
        os.environ["LD_LIBRARY_PATH"] = str(work / "aliases")
        run("auditwheel", "repair", "--wheel-dir", folder, plain)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
