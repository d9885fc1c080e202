"""A progress indicator for work that takes over two seconds, if stderr is a terminal."""

import shutil
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

lazy from tqdm import tqdm

_DISPLAY_DELAY_SECONDS = 2.0
_REFRESH_INTERVAL_SECONDS = 0.1


@contextmanager
def show_progress(
    description: str,
    total: int = 0,
    get_completed: Callable[[], int] = int,
    *,
    get_detail: Callable[[], str] = str,
) -> Iterator[None]:
    """Show a bar of `get_completed()` out of `total`, or the elapsed time if `total` is 0.

    The text of `get_detail()`, such as a count, follows the elapsed time.
    """
    if not (sys.stderr and sys.stderr.isatty()):
        yield
        return
    finished = threading.Event()

    def run_progress_bar() -> None:
        if finished.wait(_DISPLAY_DELAY_SECONDS):
            return
        bar_format = "{l_bar}{bar}| {remaining} left" if total else "{desc}: {elapsed}{postfix}"
        columns, lines = shutil.get_terminal_size()  # tqdm hides the bar if the size is unknown
        with tqdm(
            desc=description,
            total=total,
            postfix=get_detail(),
            bar_format=bar_format,
            leave=False,
            miniters=0,
            ncols=columns - 1,
            nrows=lines,
        ) as bar:
            while not finished.wait(_REFRESH_INTERVAL_SECONDS):
                bar.set_postfix_str(get_detail(), refresh=False)
                bar.update(get_completed() - bar.n)

    thread = threading.Thread(target=run_progress_bar, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()
