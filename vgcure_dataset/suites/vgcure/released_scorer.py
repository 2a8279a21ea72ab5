"""The arithmetic of the authors' scorer, faults included, for ``--protocol released``.

It treats a gold list as a string, so E1 matches [E10] and recall is divided by a number of characters. And it takes
the F1 of mean precision and mean recall.
"""

from collections.abc import Sequence
from typing import cast

from ...answers import Nodes, Paths
from ...answers.types.paths import LABEL_ACCURACY, both_say_no
from ...core import Metric, Row, Score
from ...core.answer import AnyAnswerType
from ...core.metric import Sums, ratio

RELEASED = "released"
WARNING = (
    "Released protocol: list F1, Hits@1 and EM F1 use the arithmetic of the authors' scorer, under which a "
    "perfect list scores about 39. Never set them beside standard scores."
)


def _f1_of_means(sums: Sums) -> Sums:
    precision, recall, rows = sums[..., 0], sums[..., 1], sums[..., 2]
    return ratio(ratio(2 * precision * recall, precision + recall, 0), rows)


def _found(score: Score, row: Row) -> list[bool]:
    """For each name in the reply, whether it is a substring of the gold answer."""
    return [name in row["answer"] for name in cast(list[str], score.parsed or [])]


def _list_terms(score: Score, row: Row) -> Sequence[float]:
    found = _found(score, row)
    return sum(found) / max(1, len(found)), sum(found) / len(row["answer"]), 1


def _path_terms(score: Score, row: Row) -> Sequence[float]:
    return (0, 0, 0) if both_say_no(score) else (score.parts["precision"], score.parts["recall"], 1)


_LISTS = (
    Metric("set_f1", "F1", _list_terms, _f1_of_means),
    Metric("hits_at_1", "Hits@1", lambda score, row: (float(any(_found(score, row)[:1])), 1)),
)
_PATHS = (Metric("path_em_f1", "EM F1", _path_terms, _f1_of_means, when_empty=1.0), LABEL_ACCURACY)
CHANGED_METRICS = ("set_f1", "hits_at_1", "path_em_f1")


def protocols(answer: AnyAnswerType) -> dict[str, tuple[Metric, ...]]:
    """``Task.protocols`` for a task with this answer type."""
    if isinstance(answer, Nodes):
        return {RELEASED: _LISTS}
    return {RELEASED: _PATHS} if isinstance(answer, Paths) else {}
