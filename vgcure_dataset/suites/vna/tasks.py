"""VNA's three tasks."""

from functools import partial

from ...answers import Balance, Components, MaxDegree
from ...core import Metric, Task
from ...core.metric import accuracy_where
from . import checks


def _with_likes(count: int) -> Metric:
    return accuracy_where(
        f"acc_{count}_likes", f"{count} like", lambda score, row: row["structure"] == f"triad_{count}"
    )


_task = partial(Task, category="network analysis")
TASKS = {
    task.code: task
    for task in (
        _task("degree", MaxDegree(), checks.degree, title="Maximum degree"),
        _task(
            "balance",
            Balance(),
            checks.balance,
            title="Structural balance",
            metrics=(*Balance.metrics, *map(_with_likes, (3, 1, 0, 2))),
        ),
        _task("components", Components(), checks.components, title="Components and isolates"),
    )
}
