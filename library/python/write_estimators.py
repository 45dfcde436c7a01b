"""Writes patchscope/estimators.py, with a class for each kind: write_estimators.py PACKAGE_FOLDER.

The classes are written out, and not made on import, so that editors and type checkers see them.
"""
import importlib
import sys
import textwrap
from pathlib import Path
from types import ModuleType
from typing import Any

# Any other word of a kind is capitalised.
SPELLINGS = {"mcrbm": "McRBM", "crbm": "CRBM", "grbm": "GRBM", "ica": "ICA", "isa": "ISA",
             "tica": "TICA", "gsm": "GSM", "mogsm": "MoGSM"}

MODULE = '''"""An estimator for each kind of model. The build writes this file from the settings."""
from numpy.random import RandomState

from ._estimator import Estimator

__all__ = {names}
{classes}

KINDS: dict[str, type[Estimator]] = {{
{kinds}
}}
'''

CLASS = '''

class {name}(Estimator):
    """{title}: the kind `{kind}`.

    Its methods and fitted attributes are those of `patchscope.Estimator`.

    Parameters
    ----------
{help}
    """

    kind = "{kind}"

    def __init__(
        self,
        *,
{arguments}
    ) -> None:
{assignments}
'''


def class_name(kind: str) -> str:
    return "".join(SPELLINGS.get(word, word.capitalize()) for word in kind.split("-"))


def entry(parameter: Any) -> str:
    text = textwrap.fill(parameter.help, 88, initial_indent=8 * " ", subsequent_indent=8 * " ")
    return f"    {parameter.name} : {parameter.annotation}, default={parameter.default!r}\n{text}"


def class_source(kind: str, title: str, parameters: list[Any]) -> str:
    arguments = [f"        {p.name}: {p.annotation} = {p.default!r}," for p in parameters]
    return CLASS.format(
        name=class_name(kind), title=title, kind=kind, help="\n".join(map(entry, parameters)),
        arguments="\n".join(arguments),
        assignments="\n".join(f"        self.{p.name} = {p.name}" for p in parameters))


def main(folder: Path) -> None:
    # This stands in for the package's __init__, which needs the file that is yet to be written.
    package = sys.modules["patchscope"] = ModuleType("patchscope")
    package.__path__ = [str(folder)]
    titles = importlib.import_module("patchscope._core").kinds()
    parameters = importlib.import_module("patchscope._parameters").parameters
    (folder / "estimators.py").write_text(MODULE.format(
        names=[class_name(kind) for kind in titles],
        classes="".join(class_source(kind, titles[kind], parameters(kind)) for kind in titles),
        kinds="\n".join(f'    "{kind}": {class_name(kind)},' for kind in titles)), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
