#!/usr/bin/python3
"""Installs with pip, each time into a fresh environment outside the checkout, and uses the result.

    install_check.py [WHEEL...] [--git]

--git installs the checkout's last commit from its git URL, which compiles it. pip fetches the
dependencies, so set PIP_NO_INDEX and PIP_FIND_LINKS to work offline.
"""
import os
import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]

# mypy checks this too, and fails if an `ignore` is not needed.
PROGRAM = """
import sys
from importlib.metadata import version

import numpy as np
from PIL import Image
from sklearn.model_selection import GridSearchCV

import patchscope

assert patchscope.__file__.startswith(sys.prefix), patchscope.__file__
assert patchscope.__version__ == version("patchscope")
model: patchscope.Bilinear = patchscope.Bilinear(
    patch_size=8, components=20, patches=2000, max_iter=20).fit(patchscope.PHOTOS)
model.save("run.h5")
loaded = patchscope.load("run.h5").resume(max_iter=5)
assert (loaded.components_ == model.resume(max_iter=5).components_).all()
photo = np.asarray(Image.open(patchscope.PHOTOS / "grass.jpg").convert("L"))
patches = photo[:160, :160].reshape(20, 8, 20, 8).swapaxes(1, 2).reshape(400, 8, 8)
assert loaded.transform(patches).shape == (400, 40)
assert loaded.sample(5).shape == (5, 8, 8)
assert loaded.filters_image().width > 100
search = GridSearchCV(patchscope.Gaussian(), {"components": [2, 20]}, cv=2, n_jobs=2)
assert search.fit(patches).best_params_ == {"components": 20}
wrong = patchscope.McRBM(size="many")  # type: ignore[arg-type]
"""

# All that a wheel may take from the system.
BASIC_LIBRARIES = {"libc", "libm", "libresolv", "libgcc_s", "libstdc++", "libz"}


def check_self_contained(environment: Path) -> None:
    [module] = environment.glob("lib/*/site-packages/patchscope/_core.*.so")
    listing = subprocess.check_output(["ldd", module], text=True)
    found = re.findall(r"(\S+?)\.so\S* => (.*)", listing)
    outside = {name for name, place in found if "patchscope.libs" not in place}
    assert outside <= BASIC_LIBRARIES, outside - BASIC_LIBRARIES


def check(requirement: str) -> None:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    with tempfile.TemporaryDirectory() as folder:
        def run(*command: str | Path) -> None:
            subprocess.run(command, cwd=folder, env=environment, check=True)

        venv.create(Path(folder, "environment"), with_pip=True)
        python = Path(folder, "environment/bin/python")
        run(python, "-m", "pip", "install", "--no-compile", requirement)
        if requirement.endswith(".whl"):
            check_self_contained(Path(folder, "environment"))
        Path(folder, "use.py").write_text(PROGRAM)
        run(python, "use.py")
        run("mypy", "--python-executable", python, "--warn-unused-ignores",
            "--ignore-missing-imports", "use.py")
    print(f"{requirement} installs and works.")


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        check(f"git+{SOURCE.as_uri()}" if argument == "--git" else os.path.abspath(argument))
