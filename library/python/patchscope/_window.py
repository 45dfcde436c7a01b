"""Starts the Patchscope program, which is installed apart from this package."""
import os
import shutil
import subprocess
import tempfile
import threading
from pathlib import Path

# The program ends within this many seconds if it has no display or no window.
START_SECONDS = 2


def find_program() -> str:
    program = shutil.which(os.environ.get("PATCHSCOPE", "patchscope"))
    if program is None:
        raise FileNotFoundError(
            "The window belongs to the patchscope program, which was not found. Install it and put "
            "it on PATH, or set the environment variable PATCHSCOPE to its path.")
    return program


def start_window(program: str, run_file: Path) -> "subprocess.Popen[bytes]":
    with tempfile.TemporaryFile() as log:
        # In a session of its own, the window outlasts Ctrl+C and a restart of the kernel.
        window = subprocess.Popen([program, run_file], stdin=subprocess.DEVNULL, stdout=log,
                                  stderr=log, start_new_session=True)
        try:
            if window.wait(START_SECONDS) != 0:
                log.seek(0)
                raise RuntimeError(f"The window did not open, but the run is saved as {run_file}. "
                                   + log.read().decode(errors="replace").strip())
        except subprocess.TimeoutExpired:
            threading.Thread(target=window.wait, daemon=True).start()
    return window
