"""Build, load and score benchmarks of how well a vision-language model reads a graph."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import VGCureError
from .scoring.score import Score, score
from .training.reward import reward

if TYPE_CHECKING:
    from .building.build import build
    from .store.dataset import load

__all__ = ["Score", "VGCureError", "build", "load", "reward", "score"]

# Scoring a reply should not cost the import of Graphviz and Arrow.
_ON_FIRST_USE = {"build": ".building.build", "load": ".store.dataset"}


def __getattr__(name: str) -> Any:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_ON_FIRST_USE[name], __name__), name)
