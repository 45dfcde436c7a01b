"""What the tests of the command line share."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAM = os.path.abspath(os.environ["PATCHSCOPE"])
SOURCE = Path(__file__).resolve().parents[2]


class ProgramTest(unittest.TestCase):
    """Runs the program in a folder of the test's own, with no display."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def start(self, *arguments, **options):
        environment = {k: v for k, v in os.environ.items() if not k.endswith("DISPLAY")}
        environment["OMP_WAIT_POLICY"] = "passive"
        process = subprocess.Popen(
            [PROGRAM, *map(str, arguments)], cwd=self.folder, env=environment, text=True,
            errors="replace", stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def call(self, *arguments, **options):
        """Returns the exit status, standard output and standard error."""
        process = self.start(*arguments, **options)
        output, errors = process.communicate(timeout=300)
        return process.returncode, output, errors

    def report(self, *arguments):
        status, output, errors = self.call(*arguments, "--json")
        self.assertEqual(status, 0, errors)
        return json.loads(output)

    def assert_refused(self, hint, *arguments, **options):
        status, output, errors = self.call(*arguments, **options)
        self.assertEqual((status, output), (2, ""), errors)
        self.assertIn(hint, errors)
