"""A row: a graph, a picture of it, and a question whose answer is computed from that graph."""

import base64
import hashlib
from functools import lru_cache
from typing import TypedDict

import orjson


class Picture(TypedDict):
    bytes: bytes  # a PNG, or a JPEG in a suite that does not draw
    path: None


def picture_url(picture: bytes) -> str:
    """A stored picture as a data URL. Some APIs refuse one whose media type is not that of its bytes."""
    kind = "jpeg" if picture.startswith(b"\xff\xd8") else "png"
    return f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"


class Row(TypedDict, total=False):
    """The columns of a question config; a dataset's card explains each. A reader may load only some of them."""

    id: str
    image: Picture
    question: str
    prompt: str
    answer: str
    answer_type: str
    task: str
    format: str
    category: str
    variant: str
    graph_id: str
    structure: str
    directed: bool
    num_nodes: int
    num_edges: int
    avg_degree: float
    graph: str | None
    graph_b: str | None
    geometry: str | None
    contradicted: bool


class Drawn(TypedDict):
    """The ``graph`` column, decoded. Each edge is ``[source, relation, target]``."""

    directed: bool
    nodes: list[str]
    edges: list[list[str]]


_decoded = lru_cache(maxsize=256)(orjson.loads)


def drawn(row: Row) -> Drawn | None:
    """The row's graph, or None if it has no edge list. The value is shared, so it must not be changed."""
    graph = row.get("graph")
    return (_decoded(graph) if isinstance(graph, str) else graph) or None


def is_directed(row: Row, default: bool = False) -> bool:
    """By the row's ``directed`` column, or else by its graph."""
    if row.get("directed") is not None:
        return row["directed"]
    graph = drawn(row)
    return graph["directed"] if graph else default


def row_id(config: str, graph_id: str, graph_identity: str, question_identity: str) -> str:
    """The digest makes the ids of two builds differ, so replies to one cannot be scored against the other."""
    return f"{config}-{graph_id}-{hashlib.sha256((graph_identity + question_identity).encode()).hexdigest()[:10]}"


def config_of(identifier: str) -> str:
    """The config that the row with this id belongs to."""
    return identifier.partition("-")[0]
