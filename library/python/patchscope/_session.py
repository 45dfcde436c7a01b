"""A run as an estimator holds it: the latest state, the learner, the data and the file."""
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from . import _core
from ._data import IN_MEMORY, Data, temporary_folder
from ._errors import InputError
from ._progress import Show, progress_bar

PHOTOS = Path(__file__).with_name("photos")
"""The folder of photographs that come with Patchscope. Its file CREDITS names their authors."""

Origin = TypeVar("Origin")


def load_data(load: Callable[[Origin, list[Path], list[Path], Show], _core.Trainable],
              origin: Origin, train: Data, test: Data, verbose: bool) -> _core.Trainable:
    """Calls one of the core's loaders, whose `origin` is some settings or a run."""
    with temporary_folder() as folder, progress_bar("Loading", verbose) as show:
        start = load(origin, train.write(folder), test.write(folder), show)
    start.run = start.run.with_data_moved(folder, IN_MEMORY)
    return start


class Session:
    def __init__(self, run: _core.Run, asked: Mapping[str, str]) -> None:
        # With a learner it has no checkpoint, which is costly to take.
        self.run = run
        # The estimator's parameters, by key, as training last heard of them.
        self.asked = dict(asked)
        self.data = (Data("X"), Data("test_data"))
        self.writer: _core.RunWriter | None = None
        self.feature_count: int | None = None
        self._learner: _core.SteppedRun | None = None
        self._lock = threading.Lock()

    @contextmanager
    def learner(self) -> Iterator[_core.SteppedRun]:
        """For one thread at a time. Afterwards `run` is up to date, even after an exception."""
        assert self._learner is not None
        if not self._lock.acquire(blocking=False):
            raise RuntimeError("This estimator is training on another thread. Use a callback to "
                               "save, copy or change it between two steps.")
        try:
            yield self._learner
        finally:
            try:
                self.run = self._learner.run()
            finally:
                self._lock.release()

    def checkpointed(self) -> _core.Run:
        if self._learner is None:
            return self.run
        with self.learner() as learner:
            return learner.checkpointed()

    def attach(self, start: _core.Trainable, train: Data, test: Data) -> None:
        """Starts a learner, unless the present one has these patches."""
        if self._learner is None or start.run.data_hash != self.run.data_hash:
            self._learner = _core.SteppedRun(start)
            self.run = self._learner.run()
            self.data = train, test

    def reopen(self, train: Data, test: Data, verbose: bool) -> list[str]:
        """Makes sure of a learner on the run's own patches, and returns the notes on loading."""
        if self._learner is not None and not train and not test:
            return []
        recorded = self.run.data_paths
        if not recorded[0] and self.run.settings["data.source"] == "files":
            recorded = [PHOTOS], recorded[1]
        train, test = (given or _recorded_data(kept, paths)
                       for given, kept, paths in zip((train, test), self.data, recorded))
        start = load_data(_core.reopened_run, self.run, train, test, verbose)
        self.attach(start, train, test)
        # The files that stand for an array differ whenever its type or memory order does.
        return [] if train.arrays else start.notes

    def steer(self, asked: Mapping[str, str]) -> None:
        """Passes on only what the user has changed, since a divergence may have undone the rest."""
        for key in sorted(asked):
            if asked[key] != self.asked.get(key):
                with self.learner() as learner:
                    learner.steer(key, asked[key])
                self.asked[key] = asked[key]

    def has_arrays(self) -> bool:
        return any(data.arrays for data in self.data)

    def save(self, writer: _core.RunWriter, with_data: bool) -> None:
        run = self.checkpointed()
        if not with_data or not self.has_arrays():
            return writer.save(run)
        # Named for its contents, so that it never replaces the data of another run.
        digest = run.data_hash.partition(":")[2]
        folder = writer.path.with_name(f"{writer.path.stem}-data-{digest}")
        writer.save(run.with_data_moved(IN_MEMORY, folder))
        if folder.exists():
            return
        with TemporaryDirectory(prefix=".patchscope-", dir=folder.parent) as hidden:
            draft = Path(hidden, "data")
            draft.mkdir()
            for data in self.data:
                data.write(draft)
            draft.rename(folder)

    def __deepcopy__(self, memo: object) -> "Session":
        copy = Session(self.checkpointed(), self.asked)
        copy.data = self.data
        return copy

    def __reduce__(self) -> tuple[Any, ...]:
        with temporary_folder() as folder:
            _core.RunWriter(folder / "run.h5", False).save(self.checkpointed())
            return _unpickle, ((folder / "run.h5").read_bytes(), self.asked)


def _unpickle(run_file: bytes, asked: Mapping[str, str]) -> Session:
    with temporary_folder() as folder:
        (folder / "run.h5").write_bytes(run_file)
        return Session(_core.load_run(folder / "run.h5"), asked)


def _recorded_data(kept: Data, paths: list[Path]) -> Data:
    if kept.arrays:
        return kept
    if any(path.parent == IN_MEMORY for path in paths):
        raise InputError(f"This run was trained on an array that it does not hold. Pass it as "
                         f"{kept.name}.")
    return Data(kept.name, paths=paths)
