"""Every row: its answer by a second solver, and its columns against each other and against its picture."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any, NamedTuple

import networkx as nx

from ..store.dataset import Dataset
from ..store.schema import GRAPHS
from ..suites import CONFIGS
from ..wording import Wording
from . import other_answers, vgcure_answers

_SOLVERS = {
    "vgcure": vgcure_answers.fault,
    "mcdgraph": other_answers.mcdgraph,
    "vna": other_answers.vna,
    "vkgqa": other_answers.vkgqa,
}


class Findings(NamedTuple):
    problems: list[str]
    solved: int


def _picture_key(row: Mapping[str, Any]) -> bytes:
    return hashlib.sha256(row["image"]["bytes"] + (row["graph"] or "").encode()).digest()[:8]


def picture_keys(dataset: Dataset) -> dict[str, bytes]:
    """A digest of each VGCure picture and its graph. Only these pictures are checked, so rows must show them."""
    return {row["graph_id"]: _picture_key(row) for row in dataset.rows(GRAPHS, ["graph_id", "image", "graph"])}


def _fault(row: Mapping[str, Any], config: str, wording: Wording) -> str | None:
    declared = CONFIGS[config]
    if (row["task"], row["format"]) != (declared.task, declared.format) or row[
        "answer_type"
    ] not in declared.answer_type.split(" or "):
        return "its task, format or answer type is not its config's"
    if row["question"] not in row["prompt"]:
        return "its prompt does not hold its question"
    if row["graph"] is None:
        return None
    try:
        graph = json.loads(row["graph"])
        if (row["directed"], row["num_nodes"], row["num_edges"]) != (
            graph["directed"],
            len(graph["nodes"]),
            len(graph["edges"]),
        ):
            return "its direction or size is not its graph's"
        return _SOLVERS[declared.suite](row, graph, wording)
    except (ValueError, LookupError, TypeError, nx.NetworkXException) as error:
        return f"its answer or graph cannot be read ({error!r})"


def check_config(job: tuple[Dataset, str, Mapping[str, bytes] | None]) -> Findings:
    dataset, config, pictures = job
    record = dataset.record(config)
    wording = Wording(record.recipe["wording"])
    problems, ids, solved = [], set(), 0
    for row in dataset.rows(config):
        fault = _fault(row, config, wording)
        if row["graph"] is None and not record.imported:
            fault = "it has no graph"
        if pictures is not None and pictures.get(row["graph_id"]) != _picture_key(row):
            fault = fault or "its picture or graph is not the one in the graphs config"
        if row["id"] in ids or not row["id"].startswith(f"{config}-"):
            fault = fault or "its id is not unique"
        ids.add(row["id"])
        solved += row["graph"] is not None
        problems += [f"{row['id']}: {fault}"] if fault else []
    return Findings(problems, solved)


def training_overlap(dataset: Dataset, training: list[str]) -> list[str]:
    """The training rows whose graph is also a VGCure graph."""

    def key(text: str) -> tuple[Any, ...]:
        graph = json.loads(text)
        return graph["directed"], frozenset(graph["nodes"]), frozenset(vgcure_answers.facts_of(graph))

    tested = {
        hash(key(row["graph"])): row["graph_id"] for row in dataset.rows(GRAPHS, ["graph_id", "graph"]) if row["graph"]
    }
    return [
        f"{row['id']}: its graph is VGCure's {tested[hash(key(graph))]}"
        for config in training
        for row in dataset.rows(config, ["id", "graph", "graph_b"])
        for graph in {row["graph"], row["graph_b"]} - {None}
        if hash(key(graph)) in tested
    ]
