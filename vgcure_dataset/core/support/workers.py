"""A pool of worker processes that ends with its parent."""

import gc
import logging
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import Any, Self, TypeVar

import loky

from .errors import VGCureError

T = TypeVar("T")
R = TypeVar("R")

_ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    # Otherwise glibc returns each canvas to the kernel, and the next one faults its pages in again.
    **dict.fromkeys(("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"), str(32 << 20)),
}


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and exit if the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logging.getLogger("vgcure_dataset").setLevel(logging.ERROR)  # the parent has given the same warnings
    gc.set_threshold(100_000)  # the work makes millions of short-lived tuples, and few cycles

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    # On Windows a virtual environment's launcher stands between the parent and its workers.
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


class Workers:
    """An ordered, lazy ``map`` over ``jobs`` processes (default: every core).

    loky starts them, because multiprocessing would run the caller's script again in each worker.
    """

    def __init__(self, jobs: int | None = None) -> None:
        if jobs is not None and jobs < 1:
            raise VGCureError(f"--jobs is {jobs}; give 1 or more, or leave it out to use every core.")
        self.jobs = jobs or loky.cpu_count()
        self._pool: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=kind is not None)

    def map(self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        if self.jobs == 1:
            yield from map(function, items)
            return
        self._pool = self._pool or loky.ProcessPoolExecutor(
            self.jobs, initializer=_follow_parent, initargs=(os.getpid(),), env=_ENVIRONMENT
        )
        running: deque[Future[R]] = deque()
        try:
            for item in items:
                running.append(self._pool.submit(function, item))
                if len(running) > 4 * self.jobs:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        except loky.BrokenProcessPool as error:
            raise VGCureError(
                "A worker process died, perhaps for want of memory; nothing was changed. "
                "Run the command again, with fewer --jobs if it recurs."
            ) from error
