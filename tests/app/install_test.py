"""An installation works wherever it is moved to: the program, its manual and the library."""
import os
import subprocess
import unittest
from pathlib import Path

import h5py

from support import PROGRAM, SOURCE, ProgramTest


class InstallTest(ProgramTest):
    def output(self, *command):
        result = subprocess.run(command, cwd=self.folder, text=True, capture_output=True)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def setUp(self):
        super().setUp()
        self.output("cmake", "--install", Path(PROGRAM).parents[1], "--prefix", self.folder / "a")
        self.prefix = (self.folder / "a").rename(self.folder / "moved here")
        self.program = self.prefix / "bin/patchscope"

    def test_the_program_finds_its_photographs(self):
        self.output(self.program, "train", "--set", "model.kind=gaussian", "--set",
                    "data.patches=2000", "--out", "run.h5")
        self.assertIn(os.fsencode(self.prefix / "share"), (self.folder / "run.h5").read_bytes())

    def test_the_manual_and_the_completion_know_the_options(self):
        manual = self.output("gzip", "-dc", self.prefix / "share/man/man1/patchscope.1.gz")
        self.assertIn(".SS train", manual)
        self.assertIn(r"\-\-resume", manual)
        script = """source /usr/share/bash-completion/bash_completion; source "$0"
            COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*"; COMP_POINT=${#COMP_LINE}
            _patchscope; echo "${COMPREPLY[@]}" """
        completion = self.prefix / "share/bash-completion/completions/patchscope"
        for typed, expected in {"tra": "train", "train --res": "--resume",
                                "train --preset reco": "recovery",
                                "train --set data.patch_s": "data.patch_size="}.items():
            offered = self.output("bash", "-c", script, completion, PROGRAM, *typed.split())
            self.assertEqual(offered.strip(), expected)

    @unittest.skipIf(os.environ.get("PRESET") in ("asan", "tsan"), "the library is instrumented")
    def test_the_example_builds_against_the_package_and_trains(self):
        self.output("cmake", "-S", SOURCE / "examples/train", "-B", "build", "-G", "Ninja",
                    f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.output("cmake", "--build", "build")
        said = self.output("build/train_example", self.prefix / "share/patchscope/photos", "run.h5")
        self.assertRegex(said, r"Phi is 20 x 20, and a patch has 40 features.\nHeld out: -?\d")
        resumed = self.report("train", "--resume", "run.h5", "--iterations", 1)
        (self.prefix / "share/patchscope/photos/cut.png").write_bytes(b"\x89PNG")
        again = subprocess.run(["build/train_example", self.prefix / "share/patchscope/photos",
                                "run.h5"], cwd=self.folder, text=True, capture_output=True)
        self.assertRegex(again.stderr, "Skipped .*cut.png")
        self.assertIn("run.h5 exists already", again.stderr)
        self.assertEqual(resumed["iterations"], 201)

    @unittest.skipIf(os.environ.get("PRESET") in ("asan", "tsan"), "the library is instrumented")
    def test_the_library_can_be_steered_and_stopped(self):
        library = next(self.prefix.rglob("libpatchscope.so")).parent
        self.output("c++", SOURCE / "tests/app/steered_library.cpp", f"-I{self.prefix}/include",
                    f"-L{library}", f"-Wl,-rpath,{library}", "-lpatchscope", "-o", "steered")
        self.output("./steered", "run.h5")
        with h5py.File(self.folder / "run.h5") as run:
            self.assertEqual(run["changes/to"][()].tolist(), [b"lognormal"])
            self.assertIn("checkpoint", run)


if __name__ == "__main__":
    unittest.main()
