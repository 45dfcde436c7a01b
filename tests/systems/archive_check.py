#!/usr/bin/python3
"""The archive works for a plain user in a bare Debian root: archive_check.py ARCHIVE ROOT.

The display servers run outside the root, which holds nothing but what debootstrap put there.
"""
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

ARCHIVE, ROOT = (Path(argument).resolve() for argument in sys.argv[1:])
HOME = Path("/tmp/a user")
OUTSIDE_HOME = ROOT / HOME.relative_to("/")
NOBODY = 65534
# Long enough for the demo to load its photographs and train, however busy the machine is.
WINDOW_CPU_SECONDS = 6


def patchscope(*arguments: str, **environment: str) -> list[str]:
    """The command that runs the program in the root, through a link as on a user's PATH."""
    enter = f'mount --rbind /dev "$0/dev" && exec chroot --userspec={NOBODY}:{NOBODY} "$0" "$@"'
    environment |= {"HOME": str(HOME), "LANG": "C.UTF-8", "PATH": "/usr/bin"}
    return ["unshare", "--mount", f"--mount-proc={ROOT}/proc", "sh", "-c", enter, str(ROOT),
            "env", "--ignore-environment", f"--chdir={HOME}",
            *(f"{name}={value}" for name, value in environment.items()),
            "./patchscope", *arguments]


def output(command: list[str]) -> str:
    return subprocess.check_output(command, text=True)


@contextmanager
def running(command: list[str], log: Path) -> Iterator[subprocess.Popen[bytes]]:
    with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file) as process:
        try:
            yield process
        finally:
            process.terminate()


def wait_until(process: subprocess.Popen[bytes], log: Path, is_done: Callable[[], object]) -> None:
    deadline = time.monotonic() + 300
    while not is_done():
        assert process.poll() is None and time.monotonic() < deadline, log.read_text()[-2000:]
        time.sleep(0.5)


def unpack() -> None:
    assert not list(ROOT.glob("usr/lib/*/libQt*")), "the root has a Qt of its own"
    shutil.rmtree(OUTSIDE_HOME, ignore_errors=True)
    (OUTSIDE_HOME / "sockets").mkdir(mode=0o700, parents=True)
    output(["tar", "-xf", str(ARCHIVE), "-C", str(OUTSIDE_HOME), "--no-same-owner"])
    top = ARCHIVE.name.removesuffix(".tar.gz")
    (OUTSIDE_HOME / "patchscope").symlink_to(f"{top}/bin/patchscope")
    for folder in OUTSIDE_HOME, OUTSIDE_HOME / "sockets":
        os.chown(folder, NOBODY, NOBODY)


def check_pdf(run: str, name: str) -> None:
    output(patchscope("figure", run, "filters-phi", "--out", name))
    fonts = output(["pdffonts", str(OUTSIDE_HOME / name)])
    assert "DejaVuSans" in fonts, fonts


def check_window(name: str, is_shown: Callable[[str], object], **environment: str) -> None:
    log = OUTSIDE_HOME / f"{name}.log"
    with running(patchscope("--demo", **environment), log) as window:
        cpu_seconds = ["ps", "-o", "times=", str(window.pid)]
        wait_until(window, log, lambda: is_shown(log.read_text()))
        wait_until(window, log, lambda: int(output(cpu_seconds)) >= WINDOW_CPU_SECONDS)
    # A window that is told to stop keeps its run.
    [kept] = (OUTSIDE_HOME / ".local").rglob("*.h5")
    kept.rename(OUTSIDE_HOME / f"{name}.h5")
    resumed = patchscope("train", "--resume", f"{name}.h5", "--iterations", "1", "--json")
    iterations = json.loads(output(resumed))["iterations"] - 1
    assert iterations > 0
    check_pdf(f"{name}.h5", f"{name}.pdf")
    print(f"{ROOT.name}, {name}: the window trained for {iterations} iterations; the PDF is made.")


def check_x11() -> None:
    log = OUTSIDE_HOME / "xvfb.log"
    with running(["Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24"], log) as server:
        wait_until(server, log, lambda: re.search(r"^\d+$", log.read_text(), re.M))
        display = ":" + re.findall(r"^\d+$", log.read_text(), re.M)[0]
        search = ["env", f"DISPLAY={display}", "xdotool", "search", "--onlyvisible", "--class",
                  "patchscope"]
        check_window("x11", lambda _: subprocess.run(search, capture_output=True).stdout,
                     DISPLAY=display, XDG_RUNTIME_DIR=str(HOME / "sockets"))


def check_wayland() -> None:
    log = OUTSIDE_HOME / "weston.log"
    socket = OUTSIDE_HOME / "sockets/wayland"
    weston = ["env", f"XDG_RUNTIME_DIR={socket.parent}", "weston", "--no-config", "--use-pixman",
              "--backend=headless-backend.so", "--socket=wayland", "--width=1440", "--height=900"]
    with running(weston, log) as server:
        wait_until(server, log, socket.exists)
        os.chown(socket, NOBODY, NOBODY)
        # The compositor tells a surface when it appears on a screen.
        check_window("wayland", re.compile(r"wl_surface.\d+\.enter").search, WAYLAND_DEBUG="1",
                     WAYLAND_DISPLAY="wayland", XDG_RUNTIME_DIR=str(HOME / "sockets"))


if __name__ == "__main__":
    unpack()
    check_x11()
    check_wayland()
