"""Every row: its answer by a second solver, and its columns against each other and against its picture."""

import hashlib
import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby, islice, takewhile
from typing import NamedTuple

import networkx as nx

from ...core import Row, Stored, Subset, Task, registry
from ...core.wording import Wording
from ..store.dataset import Dataset
from ..store.manifest import SuiteRecord
from ..store.schema import GRAPHS

UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, nx.NetworkXException)  # what a spoilt cell causes
_OF_PICTURE = ("graph", "structure", "directed", "num_nodes", "num_edges", "avg_degree")


class Findings(NamedTuple):
    problems: list[str]
    solved: int
    structures: set[tuple[str, str]]  # each sound row's graph and structure


def _picture_key(row: Row) -> bytes:
    described = repr([row.get(name) for name in _OF_PICTURE])
    return hashlib.sha256(row["image"]["bytes"] + described.encode()).digest()[:8]


def picture_keys(dataset: Dataset) -> dict[str, bytes]:
    """A digest of each picture of the ``graphs`` config. Only these pictures are checked, so rows must show them."""
    return {row["graph_id"]: _picture_key(row) for row in dataset.rows(GRAPHS, ["graph_id", "image", *_OF_PICTURE])}


def _column_fault(row: Row, task: Task, record: SuiteRecord) -> str | None:
    declared = (task.code, task.format, task.category, task.answer_to(row).name)
    if (row["task"], row["format"], row["category"], row["answer_type"]) != declared:
        return "its task, format, category or answer type is not its config's"
    if not row["id"].startswith(f"{task.config}-{row['graph_id']}-"):
        return "its id is not of its config and graph"
    in_id = [name for name in record.statistics if row["graph_id"].startswith(f"{name}-")]
    if row["structure"] not in (in_id or record.statistics):
        return "its structure is not its graph's"
    if row["contradicted"] and not record.imported:
        return "it is marked as contradicted"
    nodes, edges = row["num_nodes"], row["num_edges"]
    if nodes and edges is not None and not math.isclose(row["avg_degree"] or 0, 2 * edges / nodes):
        return "its avg_degree is not twice its edges over its nodes"
    return None


def _prompt_fault(row: Row, task: Task, record: SuiteRecord, wording: Wording) -> str | None:
    if row["question"] not in row["prompt"]:
        return "its prompt does not hold its question"
    if record.imported:  # the words round its question are its authors'
        return None
    wanted = registry.suites()[task.suite].frame(task, row, wording).around(row["question"])
    return None if row["prompt"] == wanted else "its prompt is not its question in the recipe's wording"


def _answer_fault(row: Row, task: Task, wording: Wording) -> str | None:
    if row["graph"] is None:
        task.answer_to(row).gold(row)
        return None
    stored = Stored(row, wording)
    measured = (stored.graph["directed"], len(stored.graph["nodes"]), len(stored.graph["edges"]))
    if (row["directed"], row["num_nodes"], row["num_edges"]) != measured:
        return "its direction or size is not its graph's"
    return task.check(stored)


def _fault(row: Row, task: Task, record: SuiteRecord, wording: Wording) -> str | None:
    try:
        with registry.running(registry.suites()[task.suite]):
            fault = _answer_fault(row, task, wording) or _prompt_fault(row, task, record, wording)
        return fault or _column_fault(row, task, record)
    except UNREADABLE as error:
        return f"its answer or graph cannot be read ({error!r})"


def check_config(dataset: Dataset, config: str, pictures: Mapping[str, bytes] | None) -> Findings:
    task, record, wording = registry.tasks()[config], dataset.record(config), dataset.wording(config)
    suite = registry.suites()[task.suite]
    problems, ids, solved, structures = [], set(), 0, set()
    for row in dataset.rows(config):
        fault = _fault(row, task, record, wording)
        if suite.picture_config and pictures is not None and pictures.get(row["graph_id"]) != _picture_key(row):
            fault = fault or "its picture or graph is not the one in the graphs config"
        if row["id"] in ids:
            fault = fault or "its id is not unique"
        ids.add(row["id"])
        solved += row["graph"] is not None
        if fault:
            problems.append(f"{row['id']}: {fault}")
        else:
            structures.add((row["graph_id"], row["structure"]))
    return Findings(problems, solved, structures)


def structure_faults(suite: str, record: SuiteRecord, structures: Collection[tuple[str, str]]) -> Iterator[str]:
    """Where a suite's graphs, each given with a structure that its rows name, disagree with themselves or the card."""
    for graph, count in sorted(Counter(graph for graph, _ in structures).items()):
        if count > 1:
            yield f"{graph}: its rows name {count} structures"
    for structure, count in sorted(Counter(structure for _, structure in structures).items()):
        if count > (built := record.statistics[structure]["pictures"]):
            yield f"{suite}: {count} graphs have the structure {structure}, and the card counts {built}"


def subset_faults(dataset: Dataset, subset: Subset, configs: Sequence[str]) -> Iterator[str]:
    """How a suite's share of a subset differs from the rows of ``configs`` about that suite's first graphs."""
    if subset.name not in dataset.files:  # the suite was built before it had a share
        return
    copies = {row["id"]: row for row in dataset.rows(subset.name)}
    graphs = {row["graph_id"] for row in copies.values()}
    if len(copies) != dataset.count(subset.name):
        yield f"{subset.name}: it has a row twice"
    for config in configs:
        first_rows = takewhile(lambda row: row["graph_id"] in graphs, dataset.rows(config))
        for _, of_one_picture in groupby(first_rows, _picture_key):
            for row in islice(of_one_picture, subset.questions):
                if copies.pop(row["id"], None) != row:
                    yield f"{subset.name}: it lacks {row['id']} as that is in {config}"
    yield from (f"{subset.name}: {name} is not among the first rows of its config" for name in copies)
