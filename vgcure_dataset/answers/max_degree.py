"""The largest degree, and the nodes that have it."""

import json

from ..core import AnswerType, Grade, Row, reasons
from ..core.metric import mean_error, mean_part
from ..core.row import drawn
from .reading.records import Record, read_max_degree
from .reading.vocabulary import node_names


class MaxDegree(AnswerType[Record]):
    """``max_degree`` and ``nodes``. Half of the score is for each, and a missing number counts as 0."""

    name = "max_degree"
    metrics = (
        mean_part("accuracy", "Acc", "right"),
        mean_error("mse", "MSE", "error", 2),
        mean_part("jaccard", "Jaccard", "jaccard"),
    )

    def gold(self, row: Row) -> Record:
        return json.loads(row["answer"])

    def read(self, reply: str, row: Row) -> Record | None:
        return read_max_degree(reply, node_names(row))

    def grade(self, parsed: Record | None, gold: Record, row: Row) -> Grade:
        degree = parsed["max_degree"] if parsed else None
        given, wanted = set(parsed["nodes"] or ()) if parsed else set(), set(gold["nodes"])
        parts = {
            "right": float(degree == gold["max_degree"]),
            "error": (degree or 0) - gold["max_degree"],
            "jaccard": len(given & wanted) / len(given | wanted),
            "partial": float(degree is None),
        }
        return Grade((parts["right"] + parts["jaccard"]) / 2, parts)

    def explain(self, parsed: Record, gold: Record, row: Row) -> str:
        unknown = reasons.unknown_name(parsed["nodes"] or (), drawn(row))
        return unknown or reasons.miscount((parsed["max_degree"] or 0) - gold["max_degree"])
