"""Every row: its answer by a second solver, and its columns against each other and against its picture."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

import networkx as nx

from .. import registry
from ..core import Row, Stored, Task
from ..core.stored import facts_of
from ..core.wording import Wording
from ..store.dataset import Dataset
from ..store.schema import GRAPHS, MINI


class Findings(NamedTuple):
    problems: list[str]
    solved: int


def _picture_key(row: Row) -> bytes:
    return hashlib.sha256(row["image"]["bytes"] + (row["graph"] or "").encode()).digest()[:8]


def picture_keys(dataset: Dataset) -> dict[str, bytes]:
    """A digest of each picture of the ``graphs`` config. Only these pictures are checked, so rows must show them."""
    return {row["graph_id"]: _picture_key(row) for row in dataset.rows(GRAPHS, ["graph_id", "image", "graph"])}


def _fault(row: Row, task: Task, wording: Wording) -> str | None:
    if (row["task"], row["format"], row["answer_type"]) != (task.code, task.format, task.answer_to(row).name):
        return "its task, format or answer type is not its config's"
    if row["question"] not in row["prompt"]:
        return "its prompt does not hold its question"
    if row["graph"] is None:
        return None
    stored = Stored(row, wording)
    try:
        measured = (stored.graph["directed"], len(stored.graph["nodes"]), len(stored.graph["edges"]))
        if (row["directed"], row["num_nodes"], row["num_edges"]) != measured:
            return "its direction or size is not its graph's"
        return task.check(stored)
    except (ValueError, LookupError, TypeError, nx.NetworkXException) as error:
        return f"its answer or graph cannot be read ({error!r})"


def check_config(job: tuple[Dataset, str, Mapping[str, bytes] | None]) -> Findings:
    dataset, config, pictures = job
    record, wording = dataset.record(config), dataset.wording(config)
    problems, ids, solved = [], set(), 0
    for row in dataset.rows(config):
        fault = _fault(row, registry.tasks()[config], wording)
        if row["graph"] is None and not record.imported:
            fault = "it has no graph"
        if pictures is not None and pictures.get(row["graph_id"]) != _picture_key(row):
            fault = fault or "its picture or graph is not the one in the graphs config"
        if row["id"] in ids or not row["id"].startswith(f"{config}-"):
            fault = fault or "its id is not unique"
        ids.add(row["id"])
        solved += row["graph"] is not None
        if fault:
            problems.append(f"{row['id']}: {fault}")
    return Findings(problems, solved)


def mini_faults(dataset: Dataset, configs: Sequence[str]) -> Iterator[str]:
    """How ``mini`` differs from all the rows of the suite's first graphs."""
    copies = {row["id"]: row for row in dataset.rows(MINI)}
    graphs = {row["graph_id"] for row in copies.values()}
    if len(copies) != dataset.count(MINI):
        yield "mini: it has a row twice"
    for config in (name for name in configs if dataset.record(name) is dataset.record(MINI)):
        for row in takewhile(lambda row: row["graph_id"] in graphs, dataset.rows(config)):
            if copies.pop(row["id"], None) != row:
                yield f"mini: it lacks {row['id']} as that is in {config}"
    yield from (f"mini: {name} is not among the first rows of its config" for name in copies)


def training_overlap(dataset: Dataset, training: list[str]) -> list[str]:
    """The training rows whose graph is also a test graph."""

    def key(text: str) -> tuple[object, ...]:
        graph = json.loads(text)
        return graph["directed"], frozenset(graph["nodes"]), frozenset(facts_of(graph))

    tested = {
        hash(key(row["graph"])): row["graph_id"] for row in dataset.rows(GRAPHS, ["graph_id", "graph"]) if row["graph"]
    }
    return [
        f"{row['id']}: its graph is the test graph {tested[hash(key(graph))]}"
        for config in training
        for row in dataset.rows(config, ["id", "graph", "graph_b"])
        for graph in {row["graph"], row["graph_b"]}
        if graph and hash(key(graph)) in tested
    ]
