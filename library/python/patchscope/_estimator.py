"""What the estimators of all kinds share. The build writes a subclass for each kind."""
import math
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeVar

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray
from PIL import Image
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.utils import check_random_state

from . import _core, _pictures, _window
from ._data import (TEMPORARY_PREFIX, Data, DataLike, PathLike, as_data, looks_like_one_picture,
                    temporary_folder)
from ._errors import InputError, number, warn, whole_number
from ._evaluation import Evaluation
from ._parameters import in_python_words, named_values, parameters
from ._progress import Show, progress_bar
from ._session import Session, load_data

Self = TypeVar("Self", bound="Estimator")
Named = TypeVar("Named", "_core._Bank", "_core._Grouping")

MOST_STEPS = 10**12
MOST_SAMPLES = 10**8
LONGEST_SIDE = 10**9
LARGEST_SEED = 2**32 - 1


class Budget(NamedTuple):
    """With neither figure, the rest of an unfinished budget, or else the learner's usual one."""

    steps: int | None
    seconds: float | None

    def checked(self) -> "Budget":
        if self.steps is not None and self.seconds is not None:
            raise InputError("Give max_iter or max_seconds, but not both.")
        return Budget(
            None if self.steps is None else whole_number("max_iter", self.steps, 0, MOST_STEPS),
            None if self.seconds is None else number("max_seconds", self.seconds, 1e-3, 1e8))

    def aim(self, session: Session, open_ended: bool = False) -> None:
        with session.learner() as learner:
            learner.aim(self.steps or 0, self.seconds or 0, not open_ended and not any(self))


class Estimator(TransformerMixin, BaseEstimator):
    """A probabilistic model of image patches, with its preprocessing.

    Wherever a method takes data, they may be:

    - a 2-D array with a flattened image in each row;
    - an array of images, such as (N, H, W) or (N, H, W, 3);
    - a list of images of any sizes, as arrays or Pillow images;
    - the path of a file or a folder, or a list of paths.

    A Field models whole images, so it takes a 2-D array as one picture.
    """

    kind: ClassVar[str]
    feature_per_patch: bool
    max_iter: int | None
    max_seconds: float | None
    random_state: int | RandomState | None
    score_space: str
    score_effort: float | None
    verbose: bool
    n_features_in_: int
    _session: Session | None = None

    @classmethod
    def from_preset(cls: type[Self], preset: str, **changes: Any) -> Self:
        """An estimator with the values of a preset, such as "vanhateren", and then `changes`.

        A preset for another kind of model gives only its data settings, features and seed.
        """
        return cls(**named_values(cls.kind, _core.preset_values(preset, cls.kind)) | changes)

    @classmethod
    def _from_file(cls: type[Self], run: _core.Run, file: Path) -> Self:
        estimator = cls(**named_values(cls.kind, run.settings))
        estimator._session = Session(run, estimator._settings())
        estimator._session.writer = _core.RunWriter(file, run)
        if run.settings["data.layout"] == "nd" and run.settings["data.patch_size"] == 0:
            estimator.n_features_in_ = math.prod(run.patch_shape)
        return estimator

    # Training

    def fit(self: Self, X: DataLike | None, y: object = None, *, test_data: DataLike | None = None,
            callback: Callable[[Self], object] | None = None, every: int = 1) -> Self:
        """Fits the preprocessing and a new model, as `patchscope train` does.

        After Ctrl+C the estimator holds the model as far as it came, and `resume` finishes it.

        Parameters
        ----------
        X : arrays or paths
            The images. It is None only with source="recovery".
        y : ignored
        test_data : arrays or paths, optional
            The held-out data. By default a part of X is held out.
        callback : callable, optional
            It gets this estimator every `every` steps and after the last one. It may look at the
            model, save it, change live parameters with `set_params`, or return True to stop.
        every : int
        """
        budget = Budget(self.max_iter, self.max_seconds).checked()
        every = whole_number("every", every, 1, MOST_STEPS)
        with self._reworded():
            session = self._begin(self._as_data(X), self._as_data(test_data, "test_data"))
            self._spend(session, budget, callback, every)
        return self

    def partial_fit(self: Self, X: DataLike, y: object = None, *, steps: int | None = None,
                    test_data: DataLike | None = None) -> Self:
        """Takes some more steps on X, by default one pass over its patches.

        The first call fits the preprocessing, and lays out the learning rates over max_iter or
        max_seconds, if one is given. Calls on the same X then add up to exactly what `fit` gives.
        On other data the learner starts from the model's parameters with a new sampler state, so
        give it thousands of patches at a time.
        """
        budget = Budget(self.max_iter, self.max_seconds).checked()
        if steps is not None:
            steps = whole_number("steps", steps, 1, MOST_STEPS)
        with self._reworded():
            train, test = self._as_data(X), self._as_data(test_data, "test_data")
            if self._session is None:
                session = self._begin(train, test)
                budget.aim(session, open_ended=True)
            else:
                session = self._go_on_with(train, test)
            batch = int(session.run.settings.get("train.batch_size", session.run.patch_count))
            steps = steps or math.ceil(session.run.patch_count / batch)
            with session.learner() as learner:
                # After a finished budget, a few steps at the full rates would only shake the model.
                learner.aim(steps if learner.done else 0, 0, False)
            self._train(session, steps, None, 1)
        return self

    def resume(self: Self, X: DataLike | None = None, *, max_iter: int | None = None,
               max_seconds: float | None = None, test_data: DataLike | None = None,
               callback: Callable[[Self], object] | None = None, every: int = 1) -> Self:
        """Trains further on the same data, as `patchscope train --resume` does.

        Changes made with `set_params` take effect first. With no budget it finishes an interrupted
        one, or else takes the learner's usual number of steps. X and test_data are needed only if
        the files have moved, or if a loaded run was trained on arrays.
        """
        session = self._fitted()
        budget = Budget(max_iter, max_seconds).checked()
        every = whole_number("every", every, 1, MOST_STEPS)
        with self._reworded():
            train, test = self._as_data(X), self._as_data(test_data, "test_data")
            self._tell(session.reopen(train, test, self.verbose))
            session.steer(self._settings())
            self._spend(session, budget, callback, every)
        return self

    # Using the model

    def transform(self, X: DataLike) -> NDArray[np.float32]:
        """The features of each image, as `patchscope features` gives them."""
        run = self._fitted().run
        data = self._later_data(X, required=True)
        with self._working("Encoding") as (folder, show):
            features, notes = run.features(
                data.write(folder), self._reading(data), self._texts("features"),
                bool(self.feature_per_patch), show)
        self._tell(notes)
        if len(features) < len(data.paths) and all(path.is_file() for path in data.paths):
            raise InputError(f"X names {len(data.paths)} files, but only {len(features)} gave "
                             "features, so the rows would not match them. Remove those that are "
                             "repeated or cannot be read.")
        self._fitted().feature_count = features.shape[1]
        return features

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """Names for the columns of the last `transform`, or else for those of a single patch."""
        session = self._fitted()
        if session.feature_count is None:
            height, width, _ = session.run.patch_shape
            factor = int(session.run.settings["data.downscale"])
            self.transform([np.zeros((height * factor, width * factor), np.uint8)])
        prefix = type(self).__name__.lower()
        return np.array([f"{prefix}{i}" for i in range(session.feature_count or 0)], dtype=object)

    def score_samples(self, X: DataLike | None = None) -> NDArray[np.float64]:
        """The log-likelihood in nats of each item of the patch's size, in the space `score_space`.

        Larger images give 1,000 random patches in all. With no X, the held-out patches are scored.
        """
        self._fitted()
        if self.score_space not in ("pixels", "whitened"):
            raise InputError(f"score_space should be pixels or whitened, not {self.score_space!r}.")
        data = self._later_data(X)
        if not all(np.isfinite(array).all() for array in data.arrays):
            raise InputError("X holds NaN or infinite values, which have no likelihood.")
        found = self._evaluate(data, None, self._annealing(self.score_effort))
        if not found.settled and self.score_effort is None:
            warn(found.verdict, ConvergenceWarning)
        if self.score_space == "whitened":
            return found.per_item
        if found.per_item_pixels is None:
            warn(f"{found.pixel_density} These scores are of whitened patches, as with "
                 'score_space="whitened", and compare only under one preprocessing.')
            return found.per_item
        return found.per_item_pixels

    def score(self, X: DataLike | None = None, y: object = None) -> float:
        """The mean of `score_samples`."""
        return float(self.score_samples(X).mean())

    def evaluate(self, X: DataLike | None = None, *, count: int | None = None,
                 effort: float | None = None, max_effort: float | None = None,
                 cross_check: bool = True, random_state: int = 0) -> Evaluation:
        """The log-likelihood with its errors and a verdict, as `patchscope evaluate` gives it.

        Parameters
        ----------
        X : arrays or paths, optional
            By default, the run's held-out patches.
        count : int, optional
            The most patches to score. By default every whole item, or 1,000 from larger images.
        effort : float, optional
            Anneal at this one length. By default `score_effort` decides.
        max_effort : float, optional
            The length at which to give up settling.
        cross_check : bool
            Whether to make a second, independent estimate.
        random_state : int
            The annealing's seed.
        """
        self._fitted()
        options = self._annealing(self.score_effort if effort is None else effort)
        if max_effort is not None:
            options.max_effort = number("max_effort", max_effort, 1, 1e4)
        options.cross_check = bool(cross_check)
        options.seed = _seed(random_state)
        return self._evaluate(self._later_data(X), count, options)

    def sample(self, n_samples: int = 1, *, random_state: int | RandomState | None = 0,
               whitened: bool = False, size: tuple[int, int] | None = None, wrap: bool = False,
               smooth: bool = False, effort: float = 1) -> NDArray[np.float32]:
        """Draws patches from the model, as `patchscope sample` does.

        They are fractions of full scale, as the pixels are after any log and the removal of each
        patch's mean. The shape is (N, H, W) or (N, H, W, 3), but (N, n_features_in_) if the model
        was fitted to whole rows. With `whitened` they are the model's own vectors.

        A Field draws images in the data's own units and tones, and takes the other parameters.

        Parameters
        ----------
        size : (height, width), optional
            By default, that of the training crops.
        wrap : bool
            Whether opposite edges join, so that the image tiles.
        smooth : bool
            Whether to remove the fine grain.
        effort : float
            Multiplies the length of the Markov chain.
        """
        run = self._fitted().run
        count = whole_number("n_samples", n_samples, 1, MOST_SAMPLES)
        if size is not None and np.shape(size) != (2,):
            raise InputError(f"size should be a height and a width, not {size!r}.")
        height, width = (0, 0) if size is None else (
            whole_number("A side of size", side, 1, LONGEST_SIDE) for side in size)
        with self._working("Sampling") as (folder, show):
            file = folder / "samples.npy"
            run.write_samples(file, count, _seed(random_state), bool(whitened), height, width,
                              bool(wrap), bool(smooth), number("effort", effort, 0.01, 100), show)
            samples: NDArray[np.float32] = np.load(file)
        as_rows = samples[0].size == getattr(self, "n_features_in_", None)
        return samples.reshape(count, -1) if as_rows else samples

    # What was learned

    @property
    def parameters_(self) -> dict[str, Any]:
        """Copies of the model's arrays and attributes, by their names in the run file."""
        weights = self._fitted().run.weights()
        return {name: weights[name] for name in weights if not name.startswith("preprocess_")}

    @property
    def preprocessing_(self) -> dict[str, Any]:
        """The same for the preprocessing, such as "mean", "whiten" and "dewhiten"."""
        return {name.removeprefix("preprocess_"): value
                for name, value in self._fitted().run.weights().items()
                if name.startswith("preprocess_")}

    @property
    def filters_(self) -> dict[str, NDArray[np.float32]]:
        """Each bank of filters or basis functions in pixels, as (N, H, W) or (N, H, W, 3)."""
        return {bank["id"]: bank["pixels"][..., 0] if bank["pixels"].shape[3] == 1
                else bank["pixels"] for bank in self._fitted().run.banks()}

    @property
    def components_(self) -> NDArray[np.float32]:
        """The first bank of `filters_`, with one flattened filter in each row."""
        pixels = self._fitted().run.banks()[0]["pixels"]
        return pixels.reshape(len(pixels), -1)

    @property
    def groups_(self) -> dict[str, NDArray[np.float32]]:
        """The weights of each grouping, as (groups, filters)."""
        return {each["id"]: each["weights"] for each in self._fitted().run.groupings()}

    @property
    def curves_(self) -> dict[str, tuple[NDArray[np.float64], NDArray[np.float64]]]:
        """The learner's curves, each as its iterations and its values."""
        return self._fitted().run.curves()

    @property
    def changes_(self) -> list[tuple[int, str, Any, Any]]:
        """The live changes so far: the iteration, the parameter, and its old and new values."""
        return [(iteration, self._reword(key), old, new)
                for iteration, key, old, new in self._fitted().run.changes()]

    @property
    def settings_(self) -> dict[str, Any]:
        """The run's settings as they stand, by the keys that `--set` takes."""
        return self._fitted().run.settings

    @property
    def n_iter_(self) -> int:
        """The steps taken so far."""
        return self._fitted().run.iteration

    @property
    def seconds_(self) -> float:
        """The time that those steps took."""
        return self._fitted().run.seconds

    def filters_image(self, bank: str | None = None) -> Image.Image:
        """A picture of one bank of `filters_`, by default the first."""
        return _pictures.bank_image(_pick(self._fitted().run.banks(), bank, "bank"))

    def groups_image(self, grouping: str | None = None,
                     groups: Iterable[int] | None = None) -> Image.Image:
        """A picture of one grouping of `groups_`, with a column for each of `groups`."""
        run = self._fitted().run
        chosen = _pick(run.groupings(), grouping, "grouping")
        last = len(chosen["members"]) - 1
        shown = [whole_number("A group", group, 0, last) for group in ([] if groups is None
                                                                       else groups)]
        return _pictures.grouping_image(
            chosen, run.banks()[chosen["bank"]], shown or _pictures.usual_groups(chosen))

    # Files and the window

    def save(self, path: PathLike, *, overwrite: bool = False, with_data: bool = False) -> None:
        """Writes the run file, which `patchscope.load`, the command line and the window read.

        Parameters
        ----------
        path : path
        overwrite : bool
            Whether to replace a file other than the one that this run was last loaded from or saved
            to.
        with_data : bool
            Whether to write the arrays that it was trained on into a folder beside the file, so
            that the window and the command line can train it further.
        """
        session = self._fitted()
        file = Path(path).expanduser().resolve()
        writer = session.writer
        if overwrite or writer is None or writer.path != file:
            writer = _core.RunWriter(file, bool(overwrite))
        try:
            session.save(writer, with_data)
        except FileExistsError as error:
            raise FileExistsError(f"{error} Choose another name, or pass overwrite=True.") from None
        session.writer = writer

    def open_window(self) -> "subprocess.Popen[bytes]":
        """Opens a copy of the run in the Patchscope program, and returns that process.

        The copy and its arrays lie in a temporary folder, so use Save As to keep work done there.
        """
        session = self._fitted()
        program = _window.find_program()
        file = Path(tempfile.mkdtemp(prefix="patchscope-"), f"{self.kind}.h5").absolute()
        session.save(_core.RunWriter(file, False), with_data=True)
        return _window.start_window(program, file)

    # What scikit-learn and notebooks ask

    def __sklearn_is_fitted__(self) -> bool:
        return self._session is not None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def _more_tags(self) -> dict[str, Any]:
        """The tags for scikit-learn before 1.6."""
        return {"preserves_dtype": [np.float32]}

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        bundle: dict[str, str] = super()._repr_mimebundle_(**options)
        if self._session is not None and "text/html" in bundle:
            bundle["text/html"] += _pictures.run_html(self._session.run)
        return bundle

    # Parameters as the core takes them

    def _texts(self, *tables: str) -> dict[str, str]:
        return {each.key: str(getattr(self, each.name)) for each in parameters(self.kind)
                if each.key.partition(".")[0] in tables}

    def _settings(self) -> dict[str, str]:
        """Those that training reads, but for the seed, which is drawn once for a run."""
        settings = self._texts("model", "train", "data")
        del settings["train.seed"]
        if settings["data.patch_size"] == "None":
            del settings["data.patch_size"]
        return settings

    def _settings_for(self, train: Data) -> dict[str, str]:
        """For a new run, with the defaults that depend on an array's shape."""
        settings = self._settings() | self._texts("features")
        usual = {setting.key: setting.default for setting in _core.settings_of(self.kind)}
        settings["model.kind"] = self.kind
        settings["train.seed"] = str(_seed(self.random_state))
        settings["data.layout"] = train.layout(settings["data.layout"])
        if "data.patch_size" in settings or len(train.arrays) != 1:
            return settings
        item = train.arrays[0].shape[1:]
        rows = len(item) == 1 and settings["data.layout"] == "nd"
        if rows or len(item) > 1 and item[0] == item[1] < int(usual["data.patch_size"]):
            settings["data.patch_size"] = "0"
            most = int(usual["data.components"])
            if settings["data.components"] == str(most) and math.prod(item) <= most:
                settings["data.components"] = "0"
        return settings

    def _reading(self, data: Data) -> dict[str, str]:
        """For later data: the data settings that have changed since training, and the layout."""
        asked = self._fitted().asked
        settings = self._settings()
        reading = {key: text for key, text in settings.items()
                   if key.startswith("data.") and text != asked.get(key)}
        layout = settings["data.layout"]
        suits = not data.arrays or len(layout) == data.arrays[0].ndim
        return reading | {"data.layout": data.layout(layout if suits else "auto")}

    def _annealing(self, effort: float | None) -> _core.EvaluationOptions:
        options = _core.EvaluationOptions()
        if effort is not None:
            options.effort = number("The annealing's effort", effort, 0.1, 1e4)
        return options

    # The steps of the methods above

    def _fitted(self) -> Session:
        if self._session is None:
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        return self._session

    def _as_data(self, value: DataLike | None, name: str = "X") -> Data:
        whole_images = getattr(self, "whitening", None) == "pixelwise"
        return as_data([value] if whole_images and getattr(value, "ndim", 0) == 2 else value, name)

    def _later_data(self, X: DataLike | None, required: bool = False) -> Data:
        data = self._as_data(X)
        if required and not data:
            raise InputError("X should be an array or a path, not None.")
        self._check_width(data)
        return data

    def _check_width(self, data: Data) -> None:
        expected = getattr(self, "n_features_in_", None)
        if expected and data.rows is not None and data.rows.shape[1] != expected:
            raise InputError(f"X has {data.rows.shape[1]} features, but {type(self).__name__} is "
                             f"expecting {expected} features as input.")

    def _begin(self, train: Data, test: Data) -> Session:
        """Replaces the present model only once the new one is known to work."""
        settings = self._settings_for(train)
        if not train and settings["data.source"] == "files":
            raise InputError("X should be an array or a path, not None.")
        rows = train.rows if settings["data.layout"] == "nd" else None
        if rows is not None:
            _check_rows(rows, settings)
        start = load_data(_core.new_run, settings, train, test, self.verbose)
        self._tell(start.notes)
        session = Session(start.run, self._settings())
        session.attach(start, train, test)
        self._session = session
        self.__dict__.pop("n_features_in_", None)
        if rows is not None:
            self.n_features_in_ = rows.shape[1]
        return session

    def _go_on_with(self, train: Data, test: Data) -> Session:
        session = self._fitted()
        self._check_width(train)
        start = load_data(_core.continued_run, session.run, train, test, self.verbose)
        self._tell(start.notes)
        session.attach(start, train, test)
        session.steer(self._settings())
        return session

    def _spend(self: Self, session: Session, budget: Budget,
               callback: Callable[[Self], object] | None, every: int) -> None:
        if budget.steps != 0:
            budget.aim(session)
            self._train(session, None, callback, every)

    def _train(self: Self, session: Session, steps: int | None,
               callback: Callable[[Self], object] | None, every: int) -> None:
        """To the end of the budget, or for at most `steps`."""
        first = session.run.iteration
        end = first + (steps or MOST_STEPS)
        with progress_bar("Training", self.verbose, stays=True) as show:
            def watch(_: float = 0) -> None:
                done = (learner.iteration - first) / steps if steps else learner.budget_spent
                show(max(done, 0), f"iteration {learner.iteration:,}")

            while True:
                pause = (session.run.iteration // every + 1) * every if callback else end
                with session.learner() as learner:
                    divergence = learner.advance_to(min(pause, end), watch)
                    over = learner.done or learner.iteration >= end
                watch()
                if divergence:
                    self._tell([divergence])
                    continue
                # Only True stops, since a callback may well return what set_params returned.
                answer = callback(self) if callback else None
                if over or answer is True or answer is np.True_:
                    return
                session.steer(self._settings())

    def _evaluate(self, data: Data, count: int | None,
                  options: _core.EvaluationOptions) -> Evaluation:
        most = 0 if count is None else whole_number("count", count, 1, 10**7)
        with self._working("Scoring") as (folder, show):
            figures, notes = self._fitted().run.evaluate(
                data.write(folder), self._reading(data), most, options, show)
        self._tell(notes)
        return Evaluation(**figures)

    @contextmanager
    def _working(self, title: str) -> Iterator[tuple[Path, Show]]:
        with self._reworded(), temporary_folder() as folder:
            with progress_bar(title, self.verbose) as show:
                yield folder, show

    # The core's messages

    def _reword(self, message: str) -> str:
        """With the names that the user gave to parameters and arrays."""
        file = rf"{re.escape(tempfile.gettempdir())}/{TEMPORARY_PREFIX}\w+/(\w+)(?:/0*(\d+))?\.npy"
        message = re.sub(file, lambda m: f"{m[1]}[{m[2]}]" if m[2] else m[1], message)
        return in_python_words(message, parameters(self.kind))

    def _tell(self, notes: Iterable[str]) -> None:
        for note in notes:
            warn(self._reword(note))

    @contextmanager
    def _reworded(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            error.args = (self._reword(str(error)),)
            raise


def _seed(random_state: Any) -> int:
    if random_state is None or isinstance(random_state, RandomState):
        return int(check_random_state(random_state).randint(LARGEST_SEED))
    return whole_number("random_state", random_state, 0, LARGEST_SEED)


def _check_rows(rows: NDArray[Any], settings: dict[str, str]) -> None:
    if len(rows) == 1:
        raise InputError("X has only 1 sample, which is too few to learn from.")
    if rows.shape[1] == 1 and settings["data.remove_patch_mean"] == "True":
        raise InputError("X has 1 feature(s), of which remove_patch_mean leaves nothing.")
    if looks_like_one_picture(rows):
        warn("X looks like one picture, but each of its rows is taken as a sample. Pass [X] to cut "
             "patches from it.")


def _pick(choices: Sequence[Named], name: str | None, noun: str) -> Named:
    for choice in choices:
        if name in (None, choice["id"]):
            return choice
    if not choices:
        raise InputError(f"This model has no {noun}.")
    names = ", ".join(choice["id"] for choice in choices)
    raise InputError(f"The {noun} should be one of {names}, not {name!r}.")
