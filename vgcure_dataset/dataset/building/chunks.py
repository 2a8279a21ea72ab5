"""Chunks: temporary files, each of the pictures and questions that one worker made from a few jobs.

A claim's false count depends on the whole build (see ``Deferred``), so no config can be written until every graph is
drawn. Keeping the drawings on disk meanwhile keeps memory flat however many graphs there are.
"""

import hashlib
import pickle
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from ...core import Question, Row, registry
from ...core.row import row_id
from ...core.task import Deferred, Tallies
from ..store.manifest import DataFile
from ..store.schema import GRAPHS, GRAPHS_SCHEMA, schema_of
from ..store.writer import shared_images, write_file

Placed = tuple[int, Question]  # a question, after the place of its picture in a table

GROUP_CHUNKS = 8  # so a row group usually has 400 graphs
FILE_CHUNKS = 20 * GROUP_CHUNKS

PICTURE_SCHEMA = pa.schema(
    [column for column in GRAPHS_SCHEMA if column.name != "image"]
    + [("png", pa.binary()), ("graph_b", pa.string()), ("identity", pa.string()), ("image_hash", pa.string())]
)


@dataclass
class Chunk:
    """What stays in memory of a chunk: its file, and the totals that the card and the second pass need."""

    path: Path
    configs: set[str] = field(default_factory=set)  # those that it has rows of
    subsets: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # its graphs in each
    tallies: defaultdict[str, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    sums: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))  # by structure


class ChunkWriter:
    def __init__(self, path: Path) -> None:
        self.chunk = Chunk(path)
        self._pictures: list[dict[str, Any]] = []
        self._questions: dict[str, list[tuple[int, Question | Deferred]]] = defaultdict(list)

    def count_deferred(self, questions: Sequence[Question | Deferred]) -> None:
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


class SubsetRows(NamedTuple):
    """The rows that a subset copies."""

    configs: Sequence[str]
    graphs: Collection[str]
    questions: int | None  # of each config about each picture


class ConfigFile(NamedTuple):
    """The work of writing one Parquet file."""

    staging: Path
    config: str
    split: str
    chunk_files: Sequence[Path]
    tallies: Tallies
    selection: SubsetRows | None = None  # if the config is a subset


def _question_columns(pictures: pa.Table, rows: Sequence[Placed]) -> dict[str, Any]:
    graph_ids, identities = pictures["graph_id"].to_pylist(), pictures["identity"].to_pylist()
    questions = [question for _, question in rows]
    tasks = [registry.tasks()[question.config] for question in questions]
    columns: dict[str, Any] = {
        "id": [q.id or row_id(q.config, graph_ids[at], identities[at], q.identity or q.prompt) for at, q in rows],
        "answer_type": [t.answer_to({"variant": q.variant}).name for t, q in zip(tasks, questions, strict=True)],
    }
    for column in ("question", "prompt", "answer", "variant", "contradicted"):
        columns[column] = [getattr(question, column) for question in questions]
    for column, attribute in (("task", "code"), ("format", "format"), ("category", "category")):
        columns[column] = [getattr(task, attribute) for task in tasks]
    if tasks and registry.suites()[tasks[0].suite].picture_config:
        columns["geometry"] = [None] * len(rows)
    return columns


def _selected(selection: SubsetRows, graph_ids: Sequence[str], rows: Sequence[Placed]) -> list[Placed]:
    """A subset's rows, picture by picture."""
    kept: list[Placed] = []
    for (place, _), asked in groupby(rows, lambda row: (row[0], row[1].config)):
        if graph_ids[place] in selection.graphs:
            kept += islice(asked, selection.questions)
    return sorted(kept, key=lambda row: row[0])


def _read_chunks(job: ConfigFile, paths: Sequence[Path]) -> tuple[pa.Table, list[Placed]]:
    """The pictures in some chunks, and the config's questions about them."""
    tables: list[pa.Table] = []
    rows: list[Placed] = []
    configs = job.selection.configs if job.selection else [job.config]
    for path in paths:
        table, questions = pickle.loads(path.read_bytes())
        first = sum(map(len, tables))
        tables.append(table)
        for config in (name for name in configs if name in questions):
            for place, entry in pickle.loads(questions[config]):
                settled = [entry] if isinstance(entry, Question) else entry.settle(job.tallies)
                rows += [(first + place, question) for question in settled]
    pictures = pa.concat_tables(tables)
    return pictures, _selected(job.selection, pictures["graph_id"].to_pylist(), rows) if job.selection else rows


def _row_group(job: ConfigFile, paths: Sequence[Path]) -> pa.Table:
    """One config's rows from some chunks, and each row's ``image_hash``."""
    (pictures, rows), is_graphs = _read_chunks(job, paths), job.config == GRAPHS
    places = list(range(len(pictures))) if is_graphs else [place for place, _ in rows]
    own = {} if is_graphs else _question_columns(pictures, rows)
    taken = pa.array(places, pa.int64())
    columns = {"image_hash": pictures["image_hash"].take(taken)}
    for column in schema_of(job.config):
        if column.name == "image":
            columns["image"] = shared_images(pictures["png"].combine_chunks(), places)
        elif column.name in own:
            columns[column.name] = pa.array(own[column.name], column.type)
        else:
            columns[column.name] = pictures[column.name].take(taken)
    return pa.table(columns)


def write_config(job: ConfigFile) -> tuple[DataFile | None, str]:
    """One Parquet file of a config from its chunks, and a digest of its content."""
    schema = schema_of(job.config)
    content = hashlib.sha256()

    def groups() -> Iterator[pa.Table]:
        for start in range(0, len(job.chunk_files), GROUP_CHUNKS):
            table = _row_group(job, job.chunk_files[start : start + GROUP_CHUNKS])
            for column in ("graph_id",) if job.config == GRAPHS else ("id", "prompt", "answer", "image_hash"):
                content.update("\0".join(table[column].to_pylist()).encode())
            yield table.select(schema.names)

    return write_file(job.staging, job.config, job.split, schema, groups()), content.hexdigest()
