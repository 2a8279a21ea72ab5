"""The benchmark's own scorer as a reward."""

from collections.abc import Mapping, Sequence
from typing import cast

from .core.row import Row
from .scoring import score

Message = Mapping[str, object]
Completion = str | Sequence[Message]

_COLUMNS = ("id", "task", "variant", "question", "answer", "answer_type", "directed", "graph")


def _text(completion: Completion) -> str:
    """The last message of a conversational completion, or a plain completion itself."""
    content = completion if isinstance(completion, str) else completion[-1].get("content") or ""
    if isinstance(content, str):
        return content
    return "".join(str(part.get("text", "")) for part in cast(Sequence[Message], content))


def _row(columns: Mapping[str, object], place: int) -> Row:
    return cast(Row, {name: cast(Sequence[object], columns[name])[place] for name in _COLUMNS if name in columns})


def reward(completions: Sequence[Completion], **columns: object) -> list[float]:
    """Score a batch of completions, in the form that TRL's ``GRPOTrainer`` calls.

    Args:
        completions: Each is a text, or a list of chat messages of which the last is read.
        **columns: The dataset's columns, each a list with an entry for each completion. Keep ``question``,
            ``answer`` and ``answer_type``, and also ``id``, ``variant``, ``directed`` and ``graph``, without which
            replies are read less well. Anything else is ignored.

    Returns:
        Each completion's score, from 0 to 1.

    Examples:
        >>> reward(["[E1]", "[E1, E2, E3]"], answer=["[E1]"] * 2, answer_type=["nodes"] * 2, question=[""] * 2)
        [1.0, 0.5]
    """
    return [score(_row(columns, place), _text(completion)).value for place, completion in enumerate(completions)]
