"""The typed values that suites are written in, and that the machinery runs. The top level exports them all."""

from .answer import AnswerType, Grade, Reading
from .check import Floor
from .condition import Condition
from .estimate import Estimate
from .lists import write_list
from .metric import ACCURACY, Metric
from .recipe import Options, Recipe
from .release import Importer, Prediction, Release, ReleasedPicture
from .row import Row
from .score import Answer, Score
from .stored import Stored
from .subset import Subset
from .suite import BlindScope, Item, Suite
from .task import Ask, Deferred, Question, Task
from .views import Breakdown, ByVariant, Headline, MeansTable, Published, Scores, TaskTable
from .wording import Frame, Wording

# Declaring and building a suite
__all__ = ["Ask", "Deferred", "Frame", "Item", "Options", "Question", "Recipe", "Subset", "Suite", "Task", "Wording"]
# Its rows, and checks of them
__all__ += ["BlindScope", "Condition", "Floor", "Row", "Stored", "write_list"]
# Grading replies
__all__ += ["ACCURACY", "Answer", "AnswerType", "Estimate", "Grade", "Metric", "Reading", "Score"]
# Showing scores
__all__ += ["Breakdown", "ByVariant", "Headline", "MeansTable", "Published", "Scores", "TaskTable"]
# Importing a paper's release
__all__ += ["Importer", "Prediction", "Release", "ReleasedPicture"]
