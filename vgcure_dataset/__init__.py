"""Build, load and score benchmarks of how well a vision-language model reads a graph."""

from . import answers, core
from .answers import *  # noqa: F403
from .answers.scoring import score
from .api import build, evaluate, load, problems, results
from .core import *  # noqa: F403
from .core.geometry import Geometry
from .core.graph import Graph, is_for_training
from .core.support.errors import VGCureError
from .core.support.seeds import seeded
from .core.support.version import __version__
from .graphs.drawing.arrange import arrange
from .graphs.drawing.scene import Look
from .graphs.drawing.styles import STYLES
from .rewards import reward, strict_reward
from .training.packing import PackingCollator

__all__ = ["VGCureError", "__version__", "build", "evaluate", "load", "results", "score"]

# For a trainer:
__all__ += ["PackingCollator", "problems", "reward", "strict_reward"]

# For the author of a suite:
__all__ += ["STYLES", "Geometry", "Graph", "Look", "arrange", "is_for_training", "seeded"]
__all__ += answers.__all__
__all__ += core.__all__


def __getattr__(name: str) -> type:
    """``ValidationCallback`` needs transformers, which nothing else here imports until it is used."""
    if name != "ValidationCallback":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .training.validation import ValidationCallback

    return ValidationCallback
