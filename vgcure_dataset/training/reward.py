"""The benchmark's own scorer as a reward."""

from collections.abc import Sequence
from typing import Any

from ..scoring.score import score


def _text(completion: Any) -> str:
    """The last message of a conversational completion, or a plain completion itself."""
    content = completion if isinstance(completion, str) else completion[-1].get("content") or ""
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def reward(completions: Sequence[Any], **columns: Any) -> list[float]:
    """Each completion's score from 0 to 1, in the form that TRL's ``GRPOTrainer`` calls.

    The trainer passes the dataset's columns as lists. Keep ``question``, ``answer`` and ``answer_type``,
    and also ``directed`` and ``graph``, without which paths and names are read less well.
    """
    used = [name for name in ("question", "answer", "answer_type", "directed", "graph") if name in columns]
    return [
        score({name: columns[name][i] for name in used}, _text(completion)).value
        for i, completion in enumerate(completions)
    ]
