"""The exceptions and warnings that Patchscope raises."""
import inspect
import warnings
from numbers import Integral, Real
from typing import Any


class InputError(ValueError):
    """The data, a file or a parameter is at fault. The message names the cause."""


class DivergenceError(RuntimeError):
    """Training diverged, and lower rates did not help. The model is at its last good state."""


class PatchscopeWarning(UserWarning):
    """Something that did not stop the work, such as a skipped file or a guessed scale."""


# A traceback then shows the names that users import.
InputError.__module__ = DivergenceError.__module__ = PatchscopeWarning.__module__ = "patchscope"


def warn(message: str, category: type[Warning] = PatchscopeWarning) -> None:
    """Warns at the line of the user's code that led here."""
    libraries = ("patchscope", "sklearn", "contextlib")
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in libraries:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} should be a whole number from {low} to {high}, not {value!r}.")
    return int(value)


def number(name: str, value: Any, low: float, high: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        raise InputError(f"{name} should be a number from {low:g} to {high:g}, not {value!r}.")
    return float(value)
