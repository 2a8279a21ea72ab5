"""The dataset that a run reads. It is opened once, so that all of a run's tasks come from one build."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from vgcure_dataset import VGCureError
from vgcure_dataset.dataset.store.dataset import Dataset, default_location


@contextmanager
def one_line_errors() -> Iterator[None]:
    """lmms-eval hides ordinary exceptions, and exits with 0 after them."""
    try:
        yield
    except VGCureError as error:
        raise SystemExit(f"Error: {error}") from None


@lru_cache(maxsize=1)
def _opened(location: str, *state: object) -> Dataset:
    return Dataset.open(location)


def dataset() -> Dataset:
    card = Path(default_location(), "README.md").resolve()
    return _opened(default_location(), card, card.stat().st_mtime_ns if card.exists() else None)
