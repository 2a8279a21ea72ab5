"""The number of components, and of isolated nodes."""

import json

from ..core import AnswerType, Grade, Metric, Row, reasons
from ..core.metric import mean_error, mean_part
from .reading.records import Record, read_components

COUNTED = ("components", "isolates")


def _metrics(counted: str) -> tuple[Metric, ...]:
    return (
        mean_part(f"{counted}_acc", f"{counted.title()} Acc", f"{counted}_right"),
        mean_error(f"{counted}_mae", f"{counted.title()} MAE", f"{counted}_error", 1),
        mean_error(f"{counted}_mse", f"{counted.title()} MSE", f"{counted}_error", 2),
    )


class Components(AnswerType[Record]):
    """``components`` and ``isolates``. Half of the score is for each, and a missing number counts as 0."""

    name = "components"
    metrics = (*_metrics("components"), *_metrics("isolates"))

    def gold(self, row: Row) -> Record:
        return json.loads(row["answer"])

    def read(self, reply: str, row: Row) -> Record | None:
        return read_components(reply)

    def grade(self, parsed: Record | None, gold: Record, row: Row) -> Grade:
        counts = parsed or dict.fromkeys(COUNTED)
        right = {f"{name}_right": float(counts[name] == gold[name]) for name in COUNTED}
        errors = {f"{name}_error": (counts[name] or 0) - gold[name] for name in COUNTED}
        return Grade(sum(right.values()) / len(right), right | errors | {"partial": float(None in counts.values())})

    def explain(self, parsed: Record, gold: Record, row: Row) -> str:
        return reasons.miscount(*((parsed[name] or 0) - gold[name] for name in COUNTED))
