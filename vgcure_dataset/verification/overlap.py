"""That no training row shares its graph or its id with a test row, in this dataset or in any other build."""

import json
from collections.abc import Iterator
from functools import lru_cache

from .. import registry
from ..core import Row
from ..core.check import Check
from ..core.stored import facts_of
from ..graphs.graph import Graph
from ..graphs.shapes import is_for_training
from ..store.dataset import Dataset
from ..store.manifest import TRAINING
from .files import readable_configs


@lru_cache(maxsize=8192)
def _key(text: str) -> int:
    graph = json.loads(text)
    return hash((graph["directed"], frozenset(graph["nodes"]), frozenset(facts_of(graph))))


@lru_cache(maxsize=8192)
def _is_in_the_training_half(text: str) -> bool:
    return is_for_training(Graph.from_json(text))


def _rows(dataset: Dataset, split: str) -> Iterator[tuple[str, Row]]:
    """A split's rows, each with the name of its suite."""
    for config in readable_configs(dataset):
        if config in registry.tasks() and dataset.record(config).split == split:
            suite = registry.tasks()[config].suite
            yield from ((suite, row) for row in dataset.rows(config, ["id", "graph_id", "graph", "graph_b"]))


def check_overlap(dataset: Dataset) -> Check:
    ids, graphs = set(), {}
    for suite, row in _rows(dataset, "test"):
        ids.add(row["id"])
        if row["graph"] and registry.suites()[suite].can_train:  # others, such as bare triads, are not divided
            graphs[_key(row["graph"])] = row["graph_id"]
    # The hash is of a graph under the default names.
    hashed = {name for name, record in dataset.builds.items() if record.recipe.get("names", "default") == "default"}
    problems = []
    for suite, row in _rows(dataset.training, "train"):
        own = [text for text in (row["graph"], row["graph_b"]) if text]
        if row["id"] in ids:
            problems.append(f"{row['id']}: a test row has its id")
        elif shared := [graphs[_key(text)] for text in own if _key(text) in graphs]:
            problems.append(f"{row['id']}: its graph is the test graph {shared[0]}")
        elif suite + TRAINING in hashed and not all(map(_is_in_the_training_half, own)):
            problems.append(f"{row['id']}: its graph is one that a test build may hold")
    return Check("overlap", f"{len(problems):,} training rows share a graph or an id with a test build", problems)
