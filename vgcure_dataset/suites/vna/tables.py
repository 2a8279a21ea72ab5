"""The paper's three tables."""

from ...core import Task
from ...core.views import TaskTable
from .tasks import TASKS


def _table(shown: Task) -> TaskTable:
    return TaskTable(f"VNA: {shown.title.lower()}", lambda task: task.code == shown.code, by_variant=True)


TABLES = [_table(task) for task in TASKS.values()]
