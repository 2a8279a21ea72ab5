"""One reply against one row."""

from dataclasses import replace
from functools import cache

from ..core import registry
from ..core.answer import AnyAnswerType, Reading
from ..core.reply import REFUSED, Reply
from ..core.row import Row, config_of
from ..core.score import Score
from ..core.support.errors import VGCureError
from ..core.task import Task
from .reading.turns import read_first_turn


@cache
def _only_task(code: str, answer_type: str) -> Task | None:
    fitting = [task for task in registry.tasks().values() if task.code == code and task.answer.name == answer_type]
    return fitting[0] if len(fitting) == 1 else None


def answer_type_of(row: Row) -> AnyAnswerType:
    """The answer type of a row's task or, if the row names no task, the plain type of that name."""
    name = row.get("answer_type", "")
    task = registry.tasks().get(config_of(str(row.get("id")))) or _only_task(row.get("task", ""), name)
    if task and task.answer_to(row).name == name:
        return task.answer_to(row)
    if name not in registry.answer_types():
        known = ", ".join(registry.answer_types())
        raise VGCureError(f"A row needs an answer and an answer_type ({known}); pass a dataset row.")
    return registry.answer_types()[name]


def score(row: Row, reply: str | None, cut_off: bool = False) -> Score:
    """Read a model's reply, and score it against a dataset row.

    Args:
        row: A row of any question config. It needs ``answer_type``, ``answer`` and ``question``; ``id``,
            ``variant``, ``directed`` and ``graph`` make the reading more exact.
        reply: The model's text, or None if the request failed.
        cut_off: Whether the model ran out of tokens. Then the reply counts only if it had already declared a whole
            answer, or started with one.

    Returns:
        The score, and what the reply was read as. A reply that gives no answer scores 0.

    Raises:
        VGCureError: If the row has no answer, or no known answer type.

    Examples:
        >>> row = {"answer_type": "nodes", "question": "Which nodes are neighbors of E6?", "answer": "[E2, E7]"}
        >>> result = score(row, "E6 is joined to E2, E5 and E7.")
        >>> result.parsed, result.value
        (['E2', 'E5', 'E7'], 0.8)
        >>> score(row, "[E2, E7", cut_off=True).parsed is None
        True
    """
    kind = answer_type_of(row)
    if "answer" not in row:
        raise VGCureError("A row needs an answer and an answer_type; pass a dataset row.")
    if not isinstance(reply, str | None):
        raise VGCureError(f"The reply is a {type(reply).__name__}; pass its text, with cut_off=True if it was cut off.")
    if reply is None or Reply(reply).failure:
        return kind.score(None, row, failed=True)
    return kind.score(read_first_turn(kind, reply, row, cut_off), row, cut_off=cut_off)


def score_reply(row: Row, reply: Reply) -> Score:
    """As ``score``, for a reply whose ending is known."""
    if reply.usage.finish_reason == REFUSED:
        return replace(answer_type_of(row).score(None, row), refused=True)
    return score(row, None if reply.failure else reply.text, reply.usage.cut_off)


def as_if_right(row: Row) -> Score:
    """The score of a row's own answer."""
    kind = answer_type_of(row)
    return kind.score(Reading(kind.gold(row), ""), row)
