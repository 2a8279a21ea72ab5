"""Drawn pictures and their questions, parked on disk between the two passes of a build.

False counts depend on the whole build, so no config can be written until every graph is drawn.
Parking them keeps memory flat however many graphs there are.
"""

import hashlib
import pickle
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from .. import registry
from ..core import Question, Row
from ..core.row import row_id
from ..core.task import Deferred, Tallies
from ..store.manifest import DataFile
from ..store.schema import GRAPHS, GRAPHS_SCHEMA, MINI, QUESTION_SCHEMA
from ..store.writer import shared_images, write_file

GROUP_CHUNKS = 8  # so a row group usually has 400 graphs
FILE_CHUNKS = 20 * GROUP_CHUNKS

PICTURE_SCHEMA = pa.schema(
    [column for column in GRAPHS_SCHEMA if column.name != "image"]
    + [("png", pa.binary()), ("graph_b", pa.string()), ("identity", pa.string()), ("image_hash", pa.string())]
)


@dataclass
class Chunk:
    """A spool file, and the sums that the card and the second pass need from it."""

    path: Path
    configs: set[str] = field(default_factory=set)
    mini: set[str] = field(default_factory=set)  # those of its graphs that are in ``mini``
    tallies: defaultdict[str, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    sums: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))  # by structure


class ChunkWriter:
    def __init__(self, path: Path) -> None:
        self.chunk = Chunk(path)
        self._pictures: list[dict[str, Any]] = []
        self._questions: dict[str, list[tuple[int, Question | Deferred]]] = defaultdict(list)

    def tally(self, questions: Sequence[Question | Deferred]) -> None:
        for question in questions:
            if not isinstance(question, Question):
                pool, value = question.tally()
                self.chunk.tallies[pool][value] += 1

    def add(
        self, png: bytes, size: tuple[int, int], questions: Sequence[Question | Deferred], identity: str, columns: Row
    ) -> None:
        nodes, edges = columns.get("num_nodes"), columns.get("num_edges")  # an import may lack them
        self.chunk.sums[columns["structure"]].update(
            pictures=1, nodes=nodes or 0, edges=edges or 0, bytes=len(png), pixels=size[0] * size[1]
        )
        for question in questions:
            self._questions[question.config].append((len(self._pictures), question))
        image = {"png": png, "image_hash": hashlib.sha256(png).hexdigest(), "identity": identity}
        avg_degree = 2 * edges / nodes if nodes and edges is not None else None
        self._pictures.append({**columns, **image, "avg_degree": avg_degree})

    def close(self) -> Chunk:
        # Each config is pickled apart, so that writing one does not pay to unpickle the others.
        questions = {config: pickle.dumps(entries) for config, entries in self._questions.items()}
        self.chunk.path.write_bytes(pickle.dumps((pa.Table.from_pylist(self._pictures, PICTURE_SCHEMA), questions)))
        self.chunk.configs = {GRAPHS, *questions} if self._pictures else set()
        return self.chunk


class ConfigFile(NamedTuple):
    """The work of writing one Parquet file."""

    staging: Path
    config: str
    split: str
    spools: Sequence[Path]
    tallies: Tallies
    mini: Collection[str] = ()  # the graphs of that config


def _question_columns(pictures: pa.Table, rows: Sequence[tuple[int, Question]]) -> dict[str, Any]:
    graph_ids, identities = pictures["graph_id"].to_pylist(), pictures["identity"].to_pylist()
    questions = [question for _, question in rows]
    tasks = [registry.tasks()[question.config] for question in questions]
    columns: dict[str, Any] = {
        "id": [row_id(q.config, graph_ids[place], identities[place], q.identity or q.prompt) for place, q in rows],
        "answer_type": [t.answer_to({"variant": q.variant}).name for t, q in zip(tasks, questions, strict=True)],
    }
    for column in ("question", "prompt", "answer", "variant", "contradicted"):
        columns[column] = [getattr(question, column) for question in questions]
    for column, attribute in (("task", "code"), ("format", "format"), ("category", "category")):
        columns[column] = [getattr(task, attribute) for task in tasks]
    if tasks and registry.suites()[tasks[0].suite].picture_config:
        columns["geometry"] = [None] * len(rows)
    return columns


def _unspooled(job: ConfigFile, paths: Sequence[Path]) -> tuple[pa.Table, list[tuple[int, Question]]]:
    """The pictures in some spool files, and the config's questions, each with the place of its picture."""
    tables: list[pa.Table] = []
    rows: list[tuple[int, Question]] = []
    for path in paths:
        table, questions = pickle.loads(path.read_bytes())
        first = sum(map(len, tables))
        tables.append(table)
        for config in (name for name in registry.tasks() if name in questions and job.config in (name, MINI)):
            for place, entry in pickle.loads(questions[config]):
                rows += [
                    (first + place, q) for q in ([entry] if isinstance(entry, Question) else entry.settle(job.tallies))
                ]
    pictures = pa.concat_tables(tables)
    if job.config == MINI:
        graph_ids = pictures["graph_id"].to_pylist()
        rows = sorted((row for row in rows if graph_ids[row[0]] in job.mini), key=lambda row: row[0])
    return pictures, rows


def _row_group(job: ConfigFile, paths: Sequence[Path]) -> pa.Table:
    """One config's rows from some spool files, and each row's ``image_hash``."""
    (pictures, rows), is_graphs = _unspooled(job, paths), job.config == GRAPHS
    places = list(range(len(pictures))) if is_graphs else [place for place, _ in rows]
    own = {} if is_graphs else _question_columns(pictures, rows)
    taken = pa.array(places, pa.int64())
    columns = {"image_hash": pictures["image_hash"].take(taken)}
    for column in GRAPHS_SCHEMA if is_graphs else QUESTION_SCHEMA:
        if column.name == "image":
            columns["image"] = shared_images(pictures["png"].combine_chunks(), places)
        elif column.name in own:
            columns[column.name] = pa.array(own[column.name], column.type)
        else:
            columns[column.name] = pictures[column.name].take(taken)
    return pa.table(columns)


def write_config(job: ConfigFile) -> tuple[DataFile | None, str]:
    """One Parquet file of a config from spool files, and a digest of its content."""
    staging, name, split, paths, *_ = job
    schema = GRAPHS_SCHEMA if name == GRAPHS else QUESTION_SCHEMA
    content = hashlib.sha256()

    def groups() -> Iterator[pa.Table]:
        for start in range(0, len(paths), GROUP_CHUNKS):
            table = _row_group(job, paths[start : start + GROUP_CHUNKS])
            for column in ("graph_id",) if name == GRAPHS else ("id", "prompt", "answer", "image_hash"):
                content.update("\0".join(table[column].to_pylist()).encode())
            yield table.select(schema.names)

    return write_file(staging, name, split, schema, groups()), content.hexdigest()
