"""The compiled core. Its slow calls release the GIL, and end early if a signal handler raises."""
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict, overload

import numpy as np
from numpy.typing import NDArray

_Value = bool | int | float | str
_Assignments = Mapping[str, str]
_Watch = Callable[[float], object] | None

class _Bank(TypedDict):
    id: str
    title: str
    columns: int
    pixels: NDArray[np.float32]

class _Grouping(TypedDict):
    id: str
    title: str
    meaning: str
    bank: int
    weights: NDArray[np.float32]
    members: list[list[int]]

version: str

class Setting:
    key: str
    default: _Value
    help: str
    live: bool
    allowed: str

class EvaluationOptions:
    effort: float
    max_effort: float
    cross_check: bool
    seed: int

class Run:
    title: str
    iteration: int
    seconds: float
    settings: dict[str, _Value]
    patch_shape: tuple[int, int, int]
    patch_count: int
    data_hash: str
    data_paths: tuple[list[Path], list[Path]]
    def weights(self) -> dict[str, Any]: ...
    def banks(self) -> list[_Bank]: ...
    def groupings(self) -> list[_Grouping]: ...
    def curves(self) -> dict[str, tuple[NDArray[np.float64], NDArray[np.float64]]]: ...
    def changes(self) -> list[tuple[int, str, _Value, _Value]]: ...
    def features(
        self, paths: Sequence[Path], reading: _Assignments, options: _Assignments, per_patch: bool,
        watch: _Watch, /
    ) -> tuple[NDArray[np.float32], list[str]]: ...
    def evaluate(
        self, paths: Sequence[Path], reading: _Assignments, count: int, options: EvaluationOptions,
        watch: _Watch, /
    ) -> tuple[dict[str, Any], list[str]]: ...
    def write_samples(
        self, path: Path, count: int, seed: int, whitened: bool, height: int, width: int,
        wraps: bool, smooth: bool, effort: float, watch: _Watch, /
    ) -> None: ...
    def with_data_moved(self, old: Path, new: Path, /) -> Run: ...

class RunWriter:
    path: Path
    @overload
    def __init__(self, path: Path, as_read: Run, /) -> None: ...
    @overload
    def __init__(self, path: Path, overwrite: bool, /) -> None: ...
    def save(self, run: Run, /) -> None: ...

class Trainable:
    run: Run
    notes: list[str]

class SteppedRun:
    done: bool
    iteration: int
    budget_spent: float
    def __init__(self, start: Trainable, /) -> None: ...
    def aim(self, iterations: int, seconds: float, until_settled: bool, /) -> None: ...
    def steer(self, key: str, text: str, /) -> None: ...
    def advance_to(self, iteration: int, watch: _Watch, /) -> str | None: ...
    def run(self) -> Run: ...
    def checkpointed(self) -> Run: ...

def set_thread_count(count: int, /) -> None: ...
def kinds() -> dict[str, str]: ...
def settings_of(kind: str, /) -> list[Setting]: ...
def preset_values(preset: str, kind: str, /) -> dict[str, _Value]: ...
def load_run(path: Path, /) -> Run: ...
def new_run(
    settings: _Assignments, train: Sequence[Path], test: Sequence[Path], watch: _Watch, /
) -> Trainable: ...
def reopened_run(
    run: Run, train: Sequence[Path], test: Sequence[Path], watch: _Watch, /
) -> Trainable: ...
def continued_run(
    run: Run, train: Sequence[Path], test: Sequence[Path], watch: _Watch, /
) -> Trainable: ...
