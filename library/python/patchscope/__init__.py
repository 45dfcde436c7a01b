"""Probabilistic models of image patches, as scikit-learn estimators.

>>> import patchscope
>>> model = patchscope.Bilinear(max_seconds=30, verbose=True).fit(patchscope.PHOTOS)
>>> model.save("run.h5")

Each kind of model has a class, which KINDS lists. Their methods are described in Estimator.
"""
from pathlib import Path as _Path

from . import _core
from ._data import PathLike as _PathLike
from ._errors import DivergenceError as DivergenceError
from ._errors import InputError as InputError
from ._errors import PatchscopeWarning as PatchscopeWarning
from ._errors import whole_number as _whole_number
from ._estimator import Estimator as Estimator
from ._evaluation import Evaluation as Evaluation
from ._session import PHOTOS as PHOTOS
from .estimators import *
from .estimators import KINDS as KINDS

__version__ = _core.version


def load(path: _PathLike) -> Estimator:
    """Opens a run file as a fitted estimator of its kind, with the run's settings as parameters."""
    file = _Path(path).expanduser().resolve(strict=True)
    run = _core.load_run(file)
    return KINDS[str(run.settings["model.kind"])]._from_file(run, file)


def set_threads(count: int | None) -> None:
    """Sets how many threads Patchscope uses in this process. Results do not depend on it.

    None is the default: all the CPUs that the process may use, within OMP_NUM_THREADS.
    """
    _core.set_thread_count(0 if count is None else _whole_number("count", count, 1, 1024))
