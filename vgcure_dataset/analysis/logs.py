"""What our tasks add to each line of an lmms-eval samples log, so that it can be rescored alone."""

from collections.abc import Mapping
from typing import Any, NamedTuple, cast

from ..core import Row, Score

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


class Stamp(NamedTuple):
    """Which build, config and condition a logged row came from."""

    fingerprint: str
    basis: str
    look: str
    input: str
    config: str
    dataset: str


def log_entry(stamp: Stamp, row: Row, score: Score) -> dict[str, object]:
    columns = {name: value for name, value in row.items() if name in COLUMNS}
    return {"version": LOG_VERSION, **stamp._asdict(), **columns, "parsed": score.parsed}


def read_entry(entry: Mapping[str, Any]) -> tuple[Stamp, Row]:
    return Stamp(*(entry[name] for name in Stamp._fields)), cast(Row, {name: entry[name] for name in COLUMNS})
