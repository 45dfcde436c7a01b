"""The example notebook runs from top to bottom, with less training than it asks for."""
import sys
import unittest

import nbformat
from jupyter_client.kernelspec import KernelSpec
from nbclient import NotebookClient

from support import SOURCE, ProgramTest


class NotebookTest(ProgramTest):
    def test_it_runs_and_shows_pictures_without_warnings(self):
        notebook = nbformat.read(SOURCE / "examples/quickstart.ipynb", as_version=4)
        cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
        self.assertEqual(cells[0].metadata.tags, ["parameters"])
        cells[0].source = "STEPS = 8; PATCHES = 2000"
        client = NotebookClient(notebook, resources={"metadata": {"path": self.folder}},
                                startup_timeout=300)
        # The kernel that is installed as python3 may be another Python than the module's.
        client.km = client.create_kernel_manager()
        client.km.kernel_spec_manager.get_kernel_spec = lambda name: KernelSpec(
            argv=[sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"])
        client.execute()

        outputs = [output for cell in cells for output in cell.outputs]
        shown = [output.data for output in outputs if "data" in output]
        self.assertGreaterEqual(shown[0]["text/html"].count("<img"), 3)
        self.assertTrue(any("image/png" in each for each in shown))
        self.assertEqual(shown[-1]["text/plain"], "8")
        printed = "".join(output.get("text", "") for output in outputs)
        self.assertIn("(10, 'prior', 'learned-contrast', 'exponential')", printed)
        self.assertNotIn("Warning", printed)


if __name__ == "__main__":
    unittest.main()
