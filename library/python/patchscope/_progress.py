"""Progress bars."""
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

Show = Callable[..., None]


@contextmanager
def progress_bar(title: str, shown: bool, stays: bool = False) -> Iterator[Show]:
    """Gives a function that takes the fraction done, and optionally a remark."""
    if not shown:
        yield lambda fraction, remark="": None
        return
    form = "{l_bar}{bar}| {elapsed}<{remaining}{postfix}"
    with tqdm(desc=title, total=1, leave=stays, bar_format=form, miniters=0, smoothing=0) as bar:
        def show(fraction: float, remark: str = "") -> None:
            bar.set_postfix_str(remark, refresh=False)
            bar.update(min(fraction, 1) - bar.n)

        yield show
