"""What our tasks add to each line of an lmms-eval samples log, so that it can be rescored alone."""

from collections.abc import Mapping
from typing import Any

from ..scoring.score import Score

LOG_KEY = "vgcure"
LOG_VERSION = 1
COLUMNS = (
    "id",
    "question",
    "answer",
    "answer_type",
    "variant",
    "graph_id",
    "structure",
    "directed",
    "num_nodes",
    "num_edges",
    "avg_degree",
    "graph",
    "contradicted",
)


def log_entry(stamp: Mapping[str, Any], row: Mapping[str, Any], score: Score) -> dict[str, Any]:
    """``stamp`` says which build, config and input condition the row came from."""
    return {"version": LOG_VERSION, **stamp, **{column: row[column] for column in COLUMNS}, "parsed": score.parsed}
