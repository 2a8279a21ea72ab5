"""The typed values that suites are written in, and that the machinery runs."""

from .answer import AnswerType, Grade, Reading
from .condition import Condition
from .metric import Metric
from .recipe import Options, Recipe
from .row import Row
from .score import Answer, Score
from .stored import Stored
from .suite import Item, Suite
from .task import Ask, Question, Task

__all__ = [
    "Answer",
    "AnswerType",
    "Ask",
    "Condition",
    "Grade",
    "Item",
    "Metric",
    "Options",
    "Question",
    "Reading",
    "Recipe",
    "Row",
    "Score",
    "Stored",
    "Suite",
    "Task",
]
