"""Build, load and score benchmarks of how well a vision-language model reads a graph."""

from .api import build, load, results
from .core import (
    Answer,
    AnswerType,
    Ask,
    Condition,
    Grade,
    Item,
    Metric,
    Options,
    Reading,
    Recipe,
    Row,
    Score,
    Stored,
    Suite,
    Task,
)
from .errors import VGCureError
from .rewards import reward, strict_reward
from .scoring import score

__all__ = [
    "Answer",
    "AnswerType",
    "Ask",
    "Condition",
    "Grade",
    "Item",
    "Metric",
    "Options",
    "Reading",
    "Recipe",
    "Row",
    "Score",
    "Stored",
    "Suite",
    "Task",
    "VGCureError",
    "build",
    "load",
    "results",
    "reward",
    "score",
    "strict_reward",
]
