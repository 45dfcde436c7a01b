#!/usr/bin/python3
"""Builds a wheel that carries the libraries it needs: build_wheel.py FOLDER."""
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


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def add_licences(package: Path) -> None:
    """Those of the Debian packages that the compiled module links to."""
    libraries = re.findall(r"=> (\S+) \(", output("ldd", next(package.glob("_core.*.so"))))
    patterns = [f"*/{Path(library).resolve().name}" for library in libraries]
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
        add_licences(unpacked / "patchscope")
        run("wheel", "pack", "--dest-dir", work, unpacked)
        for earlier in folder.glob("patchscope-*.whl"):
            earlier.unlink()
        run("auditwheel", "repair", "--wheel-dir", folder, plain)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
