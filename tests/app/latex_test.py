"""Every table that can be written as LaTeX compiles with no package."""
import re
import shutil
import subprocess
import unittest

from export_support import TrainedRunTest
from support import SOURCE


class LatexTest(TrainedRunTest):
    settings = ["model.size=8"]

    def assert_compiles(self, *tables):
        inputs = "".join(f"\\input{{{table}}}\\par\n" for table in tables)
        (self.folder / "paper.tex").write_text(
            f"\\documentclass{{article}}\\begin{{document}}\n{inputs}\\end{{document}}\n")
        done = subprocess.run(
            ["pdflatex", "-draftmode", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"],
            cwd=self.folder, capture_output=True, text=True, errors="replace")
        self.assertEqual(done.returncode, 0, done.stdout[-1500:])

    def test_the_numbers_of_every_view(self):
        self.report("train", "--resume", "run.h5", "--iterations", 1, "--out", "other.h5")
        runs = ["--with", "other.h5", "--threads", 1]
        views = self.report("figure", "run.h5", "--list", *runs)["views"]
        self.report("figure", "run.h5", *views, "--count", 2, "--out", "views.tex", *runs)
        # Thousands of rows differ only in their numbers, and would overflow TeX's memory.
        lines = (self.folder / "views.tex").read_text().splitlines()
        kinds = {re.sub(r"[\d.e]+|\$-\$", "", line): line for line in lines[:-2]}
        (self.folder / "views.tex").write_text("\n".join([*kinds.values(), *lines[-2:]]))
        self.assert_compiles("views.tex")

    def test_comparisons_with_every_symbol_that_the_program_holds(self):
        sources = [*SOURCE.glob("core/**/*.cpp"), *SOURCE.glob("ui/figures/**/*.cpp")]
        quoted = re.findall(r'"(?:[^"\\\n]|\\.)*"', "".join(f.read_text() for f in sources))
        symbols = "".join(sorted({letter for letter in "".join(quoted) if ord(letter) > 127}))
        self.assertIn("₀", symbols)
        shutil.copy(self.folder / "run.h5", self.folder / "copy.h5")
        self.report("train", "--resume", "copy.h5", "--iterations", 0, "--name", symbols)
        self.report("compare", "run.h5", "copy.h5", "--effort", 0.2, "--out", "runs.tex")
        self.assert_compiles("runs.tex")


if __name__ == "__main__":
    unittest.main()
