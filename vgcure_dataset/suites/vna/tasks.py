"""VNA's three tasks."""

from functools import partial
from string import ascii_lowercase

from ...answers import Balance, Components, MaxDegree
from ...answers.reading.vocabulary import Vocabulary
from ...core import Metric, Row, Task
from ...core.metric import accuracy_where
from . import checks


class Degree(MaxDegree):
    def vocabulary(self, row: Row) -> Vocabulary:
        """The authors' rows have no graph. Their nodes are named from 0, or from a."""
        count = row.get("num_nodes")
        if row.get("graph") or not count:
            return super().vocabulary(row)
        has_letters = row.get("variant", "").endswith("letters")
        return Vocabulary(names=ascii_lowercase[:count] if has_letters else map(str, range(count)))


def _with_likes(count: int) -> Metric:
    return accuracy_where(
        f"acc_{count}_likes", f"{count} like", lambda score, row: row["structure"] == f"triad_{count}"
    )


_task = partial(Task, category="network analysis")
TASKS = {
    task.code: task
    for task in (
        _task("degree", Degree(), checks.degree, title="Maximum degree"),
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
