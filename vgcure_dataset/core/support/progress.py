"""Progress on standard error: a bar on a terminal, occasional lines in a log."""

import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol, TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TextColumn

LOG_INTERVAL_SECONDS = 10

T = TypeVar("T")


class Advance(Protocol):
    def __call__(self, amount: int, detail: str = "") -> None:
        """Count some work as finished. ``detail`` is shown beside the count."""


@contextmanager
def progress(label: str, total: int, show: bool = True) -> Iterator[Advance]:
    """Yield a function to call with each amount of work that is finished."""
    if not show:
        yield lambda amount, detail="": None
    elif sys.stderr.isatty():
        columns = (*Progress.get_default_columns(), MofNCompleteColumn(), TextColumn("{task.fields[detail]}"))
        with Progress(*columns, console=Console(stderr=True)) as bar:
            task = bar.add_task(label, total=total, detail="")
            yield lambda amount, detail="": bar.update(task, advance=amount, detail=detail)
    else:
        done, logged = 0, time.monotonic()

        def advance(amount: int, detail: str = "") -> None:
            nonlocal done, logged
            done += amount
            if (amount and done >= total) or time.monotonic() - logged > LOG_INTERVAL_SECONDS:
                logged = time.monotonic()
                print(f"{label}: {done:,}/{total:,} {detail}".rstrip(), file=sys.stderr, flush=True)

        yield advance


def collected(label: str, results: Iterable[T], amounts: Sequence[int], show: bool = True) -> list[T]:
    """Wait for some results, and count each as its amount of work when it arrives."""
    found = []
    with progress(label, sum(amounts), show) as advance:
        for amount, result in zip(amounts, results, strict=True):
            found.append(result)
            advance(amount)
    return found


def note(line: str, show: bool = True) -> None:
    """Tell the user something on standard error, beside the progress."""
    if show:
        print(line, file=sys.stderr, flush=True)
