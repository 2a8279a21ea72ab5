"""That the splits share no graph and no id, and that no other build's test rows could share a graph either."""

import json
from collections.abc import Iterator
from functools import lru_cache

from ...core import Row, registry
from ...core.check import Check
from ...core.graph import Graph, is_for_training
from ...core.stored import facts_of
from ..store.dataset import Dataset
from ..store.manifest import build_name
from .files import readable_configs


@lru_cache(maxsize=8192)
def _key(text: str) -> int:
    graph = json.loads(text)
    return hash((graph["directed"], frozenset(graph["nodes"]), frozenset(facts_of(graph))))


@lru_cache(maxsize=8192)
def _is_in_the_training_half(text: str) -> bool:
    return is_for_training(Graph.from_json(text))


def _rows(dataset: Dataset) -> Iterator[tuple[str, Row]]:
    """A split's rows, each with the name of its suite."""
    for config in readable_configs(dataset):
        if config in registry.tasks():
            suite = registry.tasks()[config].suite
            yield from ((suite, row) for row in dataset.rows(config, ["id", "graph_id", "graph", "graph_b"]))


def check_overlap(dataset: Dataset) -> Check:
    """Validation rows are checked against test rows, and training rows against both."""
    ids: set[str] = set()
    graphs: dict[int, str] = {}
    # The hash is of a graph under the default names.
    hashed = {name for name, record in dataset.builds.items() if record.recipe.get("names", "default") == "default"}
    problems = []
    for split in ("test", "validation", "train"):
        new_ids, new_graphs = set(), {}
        for suite, row in _rows(dataset.in_split(split)):
            own = [text for text in (row["graph"], row["graph_b"]) if text]
            if row["id"] in ids:
                problems.append(f"{row['id']}: a row of another split has its id")
            elif shared := [graphs[_key(text)] for text in own if _key(text) in graphs]:
                problems.append(f"{row['id']}: its graph is the {shared[0]}")
            elif build_name(suite, split) in hashed and not all(map(_is_in_the_training_half, own)):
                problems.append(f"{row['id']}: its graph is one that a test build may hold")
            if split != "train":
                new_ids.add(row["id"])
                if row["graph"] and registry.suites()[suite].can_train:  # others, such as bare triads, are not divided
                    new_graphs[_key(row["graph"])] = f"{split} graph {row['graph_id']}"
        ids |= new_ids
        graphs |= new_graphs
    return Check("overlap", f"{len(problems):,} rows share a graph or an id with another split", problems)
