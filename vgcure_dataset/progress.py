"""Progress on standard error: a bar on a terminal, occasional lines in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

LOG_INTERVAL_SECONDS = 10


@contextmanager
def progress(label: str, total: int, show: bool = True) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with each amount of work that is finished."""
    if not show:
        yield lambda amount: None
    elif sys.stderr.isatty():
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, console=Console(stderr=True)) as bar:
            task = bar.add_task(label, total=total)
            yield lambda amount: bar.advance(task, amount)
    else:
        done, logged = 0, time.monotonic()

        def advance(amount: int) -> None:
            nonlocal done, logged
            done += amount
            if done >= total or time.monotonic() - logged > LOG_INTERVAL_SECONDS:
                logged = time.monotonic()
                print(f"{label}: {done:,}/{total:,}", file=sys.stderr, flush=True)

        yield advance


def note(line: str, show: bool = True) -> None:
    """Tell the user something on standard error, beside the progress."""
    if show:
        print(line, file=sys.stderr, flush=True)
