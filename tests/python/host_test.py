"""The module leaves the process that hosts it as it was, and can be interrupted."""
import ctypes
import locale
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import unittest
from pathlib import Path

import h5py
import numpy as np

ENDLESS = 10**12


def host_state():
    def caught_signals():
        lines = Path("/proc/self/status").read_text().splitlines()
        masks = [int(line.split()[1], 16) for line in lines if line[:6] in ("SigCgt", "SigIgn")]
        # The C library takes two real-time signals for itself when the first thread starts.
        return [mask & (2**31 - 1) for mask in masks]

    try:
        h5py.File(__file__)
    except OSError as error:
        h5py_error = str(error)
    return {
        "OpenMP threads": OPENMP.omp_get_max_threads(),
        "denormal": (np.full(8, 1e-38, np.float32) / np.float32(100)).tobytes(),
        "locale": locale.setlocale(locale.LC_ALL),
        "signals": caught_signals(),
        "HDF5 error handler": hdf5_error_handler(),
        "h5py's error": h5py_error,
        "folder": os.getcwd(),
        "NumPy's random state": np.random.get_state()[1].tobytes(),
    }


def hdf5_error_handler():
    handler, data = ctypes.c_void_p(), ctypes.c_void_p()
    HDF5.H5Eget_auto2(ctypes.c_int64(0), ctypes.byref(handler), ctypes.byref(data))
    return handler.value


OPENMP = ctypes.CDLL("libgomp.so.1")
OPENMP.omp_set_num_threads(3)
HDF5 = ctypes.CDLL(h5py.defs.__file__)
QUIET = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int64, ctypes.c_void_p)(lambda stack, data: 0)
HDF5.H5Eset_auto2(ctypes.c_int64(0), QUIET, None)
locale.setlocale(locale.LC_ALL, "C.UTF-8")
BEFORE = host_state()

import patchscope  # noqa: E402

PATCHES = np.random.default_rng(0).integers(0, 256, (3000, 6, 6), dtype=np.uint8)


def fit_and_exit():
    sys.exit(patchscope.Linear(max_iter=3).fit(PATCHES).n_iter_)


class HostTest(unittest.TestCase):
    def setUp(self):
        patchscope.set_threads(2)

    def test_nothing_of_the_hosts_is_changed(self):
        seen = []
        model = patchscope.Bilinear(max_iter=2, score_effort=0.1)
        model.fit(PATCHES, callback=lambda _: seen.append(host_state()))
        with tempfile.TemporaryDirectory() as folder:
            model.save(f"{folder}/run.h5")
            with h5py.File(f"{folder}/run.h5") as file:
                loaded = patchscope.load(f"{folder}/run.h5")
                np.testing.assert_array_equal(file["model/Phi"], loaded.parameters_["Phi"])
        with self.assertRaises(patchscope.InputError):
            patchscope.load(__file__)
        loaded.transform(PATCHES[:5]), loaded.sample(5), loaded.filters_, model.score(PATCHES[:5])
        self.assertEqual(seen + [host_state()], 3 * [BEFORE])
        self.assertNotEqual(BEFORE["denormal"], bytes(32))

    def test_data_that_h5py_has_open_are_read_and_left_open(self):
        with tempfile.TemporaryDirectory() as folder, h5py.File(f"{folder}/a.h5", "w") as file:
            file["patches"] = PATCHES
            file.flush()
            model = patchscope.Gaussian(patch_size=6, components=0).fit(file.filename)
            np.testing.assert_equal(model.parameters_,
                                    patchscope.Gaussian().fit(file["patches"]).parameters_)

    def test_a_forked_child_can_train_too(self):
        patchscope.Linear(max_iter=3).fit(PATCHES)
        child = multiprocessing.get_context("fork").Process(target=fit_and_exit)
        child.start()
        self.addCleanup(child.kill)
        child.join(120)
        self.assertEqual(child.exitcode, 3)

    def interrupt_when(self, ready):
        """The thread can run only if the GIL is released."""
        def wait():
            while not ready():
                threading.Event().wait(0.01)
            os.kill(os.getpid(), signal.SIGINT)
        threading.Thread(target=wait, daemon=True).start()

    def test_ctrl_c_keeps_the_model_and_resuming_ends_as_if_unbroken(self):
        patchscope.set_threads(1)
        model = patchscope.Linear(max_iter=ENDLESS)
        self.interrupt_when(lambda: model._session and model._session._learner.iteration > 3)
        with self.assertRaises(KeyboardInterrupt):
            model.fit(PATCHES)
        self.assertGreater(model.n_iter_, 3)
        end = model.n_iter_ + 2
        model.resume(callback=lambda model: model.n_iter_ == end)
        unbroken = patchscope.Linear(max_iter=ENDLESS).partial_fit(PATCHES, steps=end)
        np.testing.assert_array_equal(model.parameters_["Phi"], unbroken.parameters_["Phi"])

    def test_ctrl_c_stops_scoring(self):
        model = patchscope.Bilinear(max_iter=1).fit(PATCHES)
        main = threading.main_thread().ident
        self.interrupt_when(lambda: sys._current_frames()[main].f_code.co_name == "_evaluate")
        with self.assertRaises(KeyboardInterrupt):
            model.evaluate(effort=10_000)


if __name__ == "__main__":
    unittest.main()
