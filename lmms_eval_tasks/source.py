"""The dataset that a run reads. It is opened once, so that all of a run's tasks come from one build."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from vgcure_dataset import VGCureError
from vgcure_dataset.dataset.building.cached import Wanted, find_dataset
from vgcure_dataset.dataset.store.dataset import Dataset, default_location
from vgcure_dataset.evaluation.protocol import EvalTask

_wanted: set[Wanted] = set()  # by the tasks of the run


@contextmanager
def one_line_errors() -> Iterator[None]:
    """lmms-eval hides ordinary exceptions, and exits with 0 after them."""
    try:
        yield
    except VGCureError as error:
        raise SystemExit(f"Error: {error}") from None


@lru_cache(maxsize=1)
def _found(wanted: frozenset[Wanted], *state: object) -> Dataset:
    return find_dataset(None, wanted)


def start_run(members: Iterable[EvalTask]) -> None:
    """Say beforehand what a run asks, so that the dataset found for its first task has its last one too."""
    _wanted.clear()
    _found.cache_clear()
    with one_line_errors():
        dataset(*members)


def dataset(*members: EvalTask) -> Dataset:
    """The dataset of the run's tasks. ``members`` join them, as tasks in a user's own group are not known before."""
    _wanted.update(Wanted(member.task.suite, member.source) for member in members)
    card = Path(default_location(), "README.md").resolve()
    return _found(frozenset(_wanted), default_location(), card, card.stat().st_mtime_ns if card.exists() else None)
