"""The benchmark's own scorer as a reward."""

import json
from collections.abc import Mapping, Sequence
from inspect import ismethod
from typing import Any, cast

from .answers.reading.reasoning import without_reasoning
from .answers.scoring import answer_type_of, score
from .core.row import Row

Message = Mapping[str, object]
Completion = str | Sequence[Message]

REWARD_COLUMNS = ("id", "task", "variant", "question", "answer", "answer_type", "directed", "graph")


def _text(completion: Completion) -> str:
    """The last message of a conversational completion, or a plain completion itself."""
    content = completion if isinstance(completion, str) else completion[-1].get("content") or ""
    if isinstance(content, str):
        return content
    return "".join(str(part.get("text", "")) for part in cast(Sequence[Message], content))


def _row(columns: Mapping[str, object], place: int) -> Row:
    return cast(Row, {name: cast(Sequence[object], columns[name])[place] for name in REWARD_COLUMNS if name in columns})


def reward(completions: Sequence[Completion], **columns: object) -> list[float]:
    """Score a batch of completions, in the form that TRL's ``GRPOTrainer`` calls.

    Args:
        completions: Each is a text, or a list of chat messages of which the last is read.
        **columns: The dataset's columns, each a list with an entry for each completion. Keep ``question``,
            ``answer`` and ``answer_type``, and also ``id``, ``variant``, ``directed`` and ``graph``, without which
            replies are read less well. Anything else is ignored.

    Returns:
        Each completion's score, from 0 to 1. The one exception is a No to a question about paths where there is a path.
        That gets -1, so that always saying No does not pay.

    Examples:
        >>> reward(["[E1]", "[E1, E2, E3]"], answer=["[E1]"] * 2, answer_type=["nodes"] * 2, question=[""] * 2)
        [1.0, 0.5]
    """
    rows = [_row(columns, place) for place in range(len(completions))]
    return [answer_type_of(row).reward(score(row, _text(said))) for row, said in zip(rows, completions, strict=True)]


def _is_left_open(text: str) -> bool:
    answer = without_reasoning(text)
    return answer.count("[") > answer.count("]") or answer.count("{") > answer.count("}")


def _budget_of_trainer(columns: Mapping[str, object]) -> int | None:
    """TRL does not say which completions it cut off, but the ``log_metric`` that it passes is its trainer's method."""
    log_metric = columns.get("log_metric")
    return getattr(log_metric.__self__, "max_completion_length", None) if ismethod(log_metric) else None


def strict_reward(
    completions: Sequence[Completion],
    completion_ids: Sequence[Sequence[int]] | None = None,
    cut_off: Sequence[bool] | None = None,
    max_completion_length: int | None = None,
    **columns: object,
) -> list[float]:
    """As ``reward``, but all or nothing, and only for a bare or marked answer that was not cut off.

    An answer that only the rules for English could read earns nothing, so that a model cannot learn those rules.
    A completion was cut off if ``cut_off`` says so, if it has taken the whole budget, or if it leaves a bracket open.

    Args:
        completions: Each is a text, or a list of chat messages of which the last is read.
        completion_ids: Each completion's tokens, as TRL passes them.
        cut_off: Whether each completion ran out of tokens, if you know.
        max_completion_length: The budget of tokens. Under TRL's ``GRPOTrainer`` it is the trainer's own.
        **columns: The dataset's columns, as for ``reward``.

    Returns:
        1 for each completion that is whole, wholly right and ``Score.is_strict``, and 0 for any other.

    Examples:
        >>> rows = {"answer": ["[E1]"] * 5, "answer_type": ["nodes"] * 5, "question": [""] * 5}
        >>> strict_reward(["[E1]", "I see one line. Answer: [E1]", "It is E1.", "[E1, E2, E3]", "[E1"], **rows)
        [1.0, 1.0, 0.0, 0.0, 0.0]
    """
    budget = max_completion_length or _budget_of_trainer(columns)

    def is_whole(place: int) -> bool:
        took_the_budget = budget and completion_ids is not None and len(completion_ids[place]) >= budget
        is_flagged = cut_off is not None and cut_off[place]
        return not (took_the_budget or is_flagged or _is_left_open(_text(completions[place])))

    scores = [score(_row(columns, place), _text(said)) for place, said in enumerate(completions)]
    return [float(result.value == 1 and result.is_strict and is_whole(place)) for place, result in enumerate(scores)]


def _of_one_row(reply: str, row: Mapping[str, Any], strict: bool) -> float:
    columns: dict[str, Any] = {name: [row[name]] for name in REWARD_COLUMNS}
    return (strict_reward if strict else reward)([reply], **columns)[0]


def verl_reward(
    data_source: str,
    solution_str: str,
    ground_truth: str,
    extra_info: Mapping[str, Any],
    strict: bool = False,
    **others: object,
) -> float:
    """``reward``, or ``strict_reward``, as verl calls it on the rows of ``vgcure export --format verl``."""
    return _of_one_row(solution_str, {**extra_info, "answer": ground_truth}, strict)


def easyr1_reward(reward_inputs: Sequence[Mapping[str, Any]], strict: bool = False) -> list[dict[str, float]]:
    """``reward``, or ``strict_reward``, as EasyR1 calls it on the rows of ``vgcure export --format easyr1``."""
    return [{"overall": _of_one_row(one["response"], json.loads(one["ground_truth"]), strict)} for one in reward_inputs]
