"""The metrics of each answer type.

A metric is a function of the sums of a few terms that each row contributes. So lmms-eval, ``vgcure
score`` and the bootstrap, which weights those sums by graph, all share one definition.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .score import Score

Row = Mapping[str, Any]
Sums = NDArray[np.float64]  # terms along the last axis

PROTOCOLS = ("standard", "released")


def _ratio(top: Sums, bottom: Sums, empty: float = np.nan) -> Sums:
    return np.where(bottom > 0, top / np.where(bottom > 0, bottom, 1), empty)


def _mean(sums: Sums) -> Sums:
    return _ratio(sums[..., 0], sums[..., 1])


@dataclass(frozen=True)
class Metric:
    name: str
    label: str  # in table headings
    terms: Callable[[Score, Row], Sequence[float]]
    combine: Callable[[Sums], Sums] = _mean
    higher_is_better: bool = True
    fraction: bool = True
    when_empty: float | None = None  # its value if no row counts towards it

    @property
    def is_mean(self) -> bool:
        return self.combine is _mean

    def of_sums(self, sums: Sums) -> float | None:
        value = float(self.combine(sums))
        return self.when_empty if np.isnan(value) else value

    def of(self, terms: Iterable[Sequence[float]]) -> float | None:
        return self.of_sums(np.sum(list(terms), axis=0, dtype=float))


def _average(name: str, label: str, value: Callable[[Score], float], **options: Any) -> Metric:
    return Metric(name, label, lambda score, row: (value(score), 1), **options)


def _part(name: str, label: str, part: str) -> Metric:
    return _average(name, label, lambda score: score.parts[part])


def _error(name: str, label: str, part: str, power: int) -> Metric:
    return _average(name, label, lambda s: abs(s.parts[part]) ** power, higher_is_better=False, fraction=False)


def _accuracy_where(name: str, label: str, test: Callable[[Score, Row], bool]) -> Metric:
    return Metric(name, label, lambda score, row: (score.value, 1) if test(score, row) else (0, 0))


def _f1_terms(score: Score, row: Row) -> list[float]:
    """For each label: right answers, then claims with that label plus replies that gave it."""
    return [
        float(term)
        for label in (True, False)
        for term in (score.parsed is label and score.gold is label, (score.gold is label) + (score.parsed is label))
    ]


def _macro_f1(sums: Sums) -> Sums:
    """The mean F1 of the labels that occur, among the claims or the replies."""
    return _ratio(_ratio(2 * sums[..., ::2], sums[..., 1::2], 0).sum(-1), (sums[..., 1::2] > 0).sum(-1))


def _both_no(score: Score) -> bool:
    return score.parsed == [] and score.gold == []


def _likes(count: int) -> Metric:
    return _accuracy_where(f"acc_{count}_likes", f"{count} like", lambda s, row: row["structure"] == f"triad_{count}")


ACCURACY = _average("accuracy", "Acc", lambda score: score.value)
_LISTS = (_average("set_f1", "F1", lambda score: score.value), _part("hits_at_1", "Hits@1", "hit"))
_LABEL = _part("label_acc", "Label Acc", "label")

_STANDARD: dict[str, tuple[Metric, ...]] = {
    "truth": (Metric("macro_f1", "F1", _f1_terms, _macro_f1), ACCURACY),
    "nodes": _LISTS,
    "relations": _LISTS,
    "paths": (
        # With no path to find and none claimed, nothing was missed.
        Metric("path_em_f1", "EM F1", lambda s, row: (0, 0) if _both_no(s) else (s.value, 1), when_empty=1.0),
        _LABEL,
    ),
    "triples": (ACCURACY, _part("set_f1", "F1", "set_f1")),
    "balance": (
        ACCURACY,
        _accuracy_where("acc_balanced", "Balanced", lambda score, row: score.gold),
        _accuracy_where("acc_unbalanced", "Unbalanced", lambda score, row: not score.gold),
        *map(_likes, (3, 1, 0, 2)),
    ),
    "max_degree": (
        _part("accuracy", "Acc", "right"),
        _error("mse", "MSE", "error", 2),
        _part("jaccard", "Jaccard", "jaccard"),
    ),
    "components": tuple(
        metric
        for name in ("components", "isolates")
        for metric in (
            _part(f"{name}_acc", f"{name.title()} Acc", f"{name}_right"),
            _error(f"{name}_mae", f"{name.title()} MAE", f"{name}_error", 1),
            _error(f"{name}_mse", f"{name.title()} MSE", f"{name}_error", 2),
        )
    ),
}

# A count that is missing from a reply with two parts is imputed as 0, so it is reported here too.
UNREADABLE = _average(
    "unreadable",
    "Unreadable",
    lambda score: float(not score.failed and (score.parsed is None or bool(score.parts.get("partial")))),
    higher_is_better=False,
)
FAILED = _average("failed", "Failed", lambda score: float(score.failed), higher_is_better=False)


def _f1_of_means(sums: Sums) -> Sums:
    precision, recall, rows = sums[..., 0], sums[..., 1], sums[..., 2]
    return _ratio(_ratio(2 * precision * recall, precision + recall, 0), rows)


def _substring_terms(score: Score, row: Row) -> Sequence[float]:
    given = score.parsed or []
    found = sum(name in row["answer"] for name in given)
    return found / max(1, len(given)), found / len(row["answer"]), 1


def _released_path_terms(score: Score, row: Row) -> Sequence[float]:
    return (0, 0, 0) if _both_no(score) else (score.parts["precision"], score.parts["recall"], 1)


# The authors' arithmetic, faults included: the gold list is treated as a string, so E1 matches [E10] and
# recall is divided by a number of characters; and F1 is taken of mean precision and mean recall.
_RELEASED_LISTS = (
    Metric("set_f1", "F1", _substring_terms, _f1_of_means),
    Metric("hits_at_1", "Hits@1", lambda s, row: (float(bool(s.parsed) and s.parsed[0] in row["answer"]), 1)),
)
_RELEASED = _STANDARD | {
    "nodes": _RELEASED_LISTS,
    "relations": _RELEASED_LISTS,
    "paths": (Metric("path_em_f1", "EM F1", _released_path_terms, _f1_of_means, when_empty=1.0), _LABEL),
}


def metrics(answer_type: str, protocol: str = "standard") -> tuple[Metric, ...]:
    """An answer type's metrics, the primary one first."""
    return (_RELEASED if protocol == "released" else _STANDARD).get(answer_type, (ACCURACY,))
