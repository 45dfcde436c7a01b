"""The parameters of each kind's estimator, from the settings that the core declares.

The build imports this module, so it needs neither NumPy nor scikit-learn.
"""
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from . import _core


@dataclass(frozen=True)
class Parameter:
    name: str
    default: bool | int | float | str | None
    annotation: str
    help: str
    key: str = ""  # The setting that it stands for, if any.


OWN = [
    Parameter("feature_per_patch", False, "bool",
              "Whether transform gives a row for each patch, in place of one for each image."),
    Parameter("max_iter", None, "int | None",
              "How many steps fit takes. With no budget, it takes the learner's usual number."),
    Parameter("max_seconds", None, "float | None",
              "How long fit trains, after the data are loaded, in place of max_iter."),
    Parameter("score_space", "pixels", "str",
              "Whether score and score_samples give the density of the pixels, which compares "
              "across whitenings, or of the whitened patches. One of pixels, whitened."),
    Parameter("score_effort", None, "float | None",
              "Anneal likelihoods at this one length, where 1 is a quick look. By default the "
              "annealing is lengthened until the estimate settles."),
    Parameter("verbose", False, "bool", "Show progress bars."),
]
# The order of an estimator's parameters. A name that two tables share goes to the earlier.
TABLES = ["model", "train", "data", "features"]


def _parameter(setting: _core.Setting, name: str, whole_images: bool) -> Parameter:
    sentences = [setting.help]
    if not isinstance(setting.default, bool) and setting.allowed != "text":
        sentences.append(f"It is {setting.allowed}.")
    if setting.live:
        sentences.append("It can change between two steps.")
    parameter = Parameter(name, setting.default, type(setting.default).__name__,
                          " ".join(sentences), setting.key)
    if setting.key == "train.seed":
        return replace(parameter, name="random_state", annotation="int | RandomState | None")
    # The crops of a model of whole images cannot be whole rows, so its default stays as it is.
    if setting.key == "data.patch_size" and not whole_images:
        return replace(parameter, default=None, annotation="int | None", help=(
            f"{parameter.help} None is {setting.default}, but it takes whole the rows of a 2-D "
            "array, and an array's square images that are smaller than that."))
    return parameter


@cache
def parameters(kind: str) -> list[Parameter]:
    settings = _core.settings_of(kind)
    whole_images = any(setting.default == "pixelwise" for setting in settings)
    found: list[Parameter] = []
    taken = {parameter.name for parameter in OWN}
    for setting in sorted(settings, key=lambda setting: TABLES.index(setting.key.split(".")[0])):
        table, name = setting.key.split(".")
        if setting.key == "model.kind":
            continue
        if table == "features":
            name = f"feature_{name}"
        elif name in taken:
            name = f"{table}_{name}"
        taken.add(name)
        found.append(_parameter(setting, name, whole_images))
    return [replace(each, help=in_python_words(each.help, found)) for each in found + OWN]


def in_python_words(message: str, known: list[Parameter]) -> str:
    """With parameters' names in place of settings' keys and the command line's options."""
    names = {parameter.key: parameter.name for parameter in known}
    key = r"(?<![\w/.])[a-z]+\.[a-z_]+\b"
    message = re.sub(key, lambda found: names.get(found[0], found[0]), message)
    return (message.replace("(--pool)", "(feature_pool)")
            .replace("(features --per-patch)", "(feature_per_patch)"))


def named_values(kind: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    """From values by key to values by parameter name."""
    return {each.name: settings[each.key] for each in parameters(kind) if each.key in settings}
