"""Build, load and score benchmarks of how well a vision-language model reads a graph."""

from importlib import import_module

from . import answers, api, core
from .answers import *  # noqa: F403
from .api import build, load
from .core import *  # noqa: F403
from .drawing.arrange import arrange
from .drawing.geometry import Geometry
from .drawing.scene import Look
from .drawing.styles import STYLES
from .errors import VGCureError
from .graphs.graph import Graph, is_for_training
from .rewards import reward, strict_reward
from .scoring import score
from .seeds import seeded
from .training.packing import PackingCollator
from .version import __version__

# The function shares its name with a subpackage, whose first import would take that name if it came later.
import_module(".results", __name__)
results = api.results

__all__ = ["VGCureError", "__version__", "build", "load", "results", "score"]

# For a trainer:
__all__ += ["PackingCollator", "reward", "strict_reward"]

# For the author of a suite:
__all__ += ["STYLES", "Geometry", "Graph", "Look", "arrange", "is_for_training", "seeded"]
__all__ += answers.__all__
__all__ += core.__all__
