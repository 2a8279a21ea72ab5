"""Drawn pictures and their questions, parked on disk between the two passes of a build.

False counts depend on the whole build, so no config can be written until every graph is drawn.
Parking them keeps memory flat however many graphs there are.
"""

import hashlib
import json
import pickle
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa

from ..store.manifest import DataFile
from ..store.schema import GRAPHS, GRAPHS_SCHEMA, QUESTION_SCHEMA
from ..store.writer import write_file
from ..suites import CONFIGS
from ..suites.base import Deferred, Question, Tallies

CHUNK_JOBS = 50
GROUP_CHUNKS = 8  # a row group has 400 graphs
FILE_CHUNKS = 20 * GROUP_CHUNKS

PICTURE_SCHEMA = pa.schema(
    [*GRAPHS_SCHEMA, ("graph_b", pa.string()), ("identity", pa.string()), ("image_hash", pa.string())]
)


@dataclass
class Chunk:
    """A spool file, and the sums that the card and the second pass need from it."""

    path: Path
    configs: set[str] = field(default_factory=set)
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

    def add(self, png: bytes, size: tuple[int, int], questions: Sequence[Question | Deferred], **columns: Any) -> None:
        nodes, edges = columns["num_nodes"], columns["num_edges"]
        self.chunk.sums[columns["structure"]].update(
            pictures=1, nodes=nodes, edges=edges, bytes=len(png), pixels=size[0] * size[1]
        )
        for question in questions:
            self._questions[question.config].append((len(self._pictures), question))
        image = {"image": {"bytes": png, "path": None}, "image_hash": hashlib.sha256(png).hexdigest()}
        self._pictures.append(columns | image | {"avg_degree": 2 * edges / nodes})

    def close(self) -> Chunk:
        # Each config is pickled apart, so that writing one does not pay to unpickle the others.
        questions = {config: pickle.dumps(entries) for config, entries in self._questions.items()}
        self.chunk.path.write_bytes(pickle.dumps((pa.Table.from_pylist(self._pictures, PICTURE_SCHEMA), questions)))
        self.chunk.configs = {GRAPHS, *questions} if self._pictures else set()
        return self.chunk


def _question_table(name: str, pictures: pa.Table, entries: list[Any], tallies: Tallies) -> pa.Table:
    config = CONFIGS[name]
    rows = [
        (place, question)
        for place, entry in entries
        for question in ([entry] if isinstance(entry, Question) else entry.settle(tallies))
    ]
    graph_ids, identities = pictures["graph_id"].to_pylist(), pictures["identity"].to_pylist()
    # The digest makes the ids of two builds differ, so replies to one cannot be scored against the other.
    ids = [
        f"{name}-{graph_ids[place]}-"
        + hashlib.sha256(f"{identities[place]}{q.identity or q.prompt}".encode()).hexdigest()[:10]
        for place, q in rows
    ]
    table = pictures.take([place for place, _ in rows])
    columns: dict[str, Any] = {column: table[column] for column in table.column_names} | {"id": ids}
    for column in ("question", "prompt", "answer", "variant", "contradicted"):
        columns[column] = [getattr(question, column) for _, question in rows]
    for column in ("answer_type", "task", "format", "category"):
        columns[column] = [getattr(config, column)] * len(rows)
    if config.suite == "vgcure":
        columns["geometry"] = pa.nulls(len(rows), pa.string())
    return pa.table(columns, pa.schema([*QUESTION_SCHEMA, ("image_hash", pa.string())]))


def write_config(job: tuple[Path, str, list[Path], Tallies]) -> tuple[DataFile | None, str]:
    """One Parquet file of a config from spool files, and a digest of its content."""
    staging, name, paths, tallies = job
    schema = GRAPHS_SCHEMA if name == GRAPHS else QUESTION_SCHEMA
    content = hashlib.sha256()

    def table(path: Path) -> pa.Table:
        pictures, questions = pickle.loads(path.read_bytes())
        if name == GRAPHS:
            return pictures.select(schema.names)
        rows = _question_table(name, pictures, pickle.loads(questions[name]), tallies)
        content.update(json.dumps(rows.select(["id", "prompt", "answer", "image_hash"]).to_pydict()).encode())
        return rows.select(schema.names)

    def groups() -> Iterator[pa.Table]:
        for start in range(0, len(paths), GROUP_CHUNKS):
            yield pa.concat_tables(map(table, paths[start : start + GROUP_CHUNKS]))

    split = "test" if name == GRAPHS else CONFIGS[name].split
    return write_file(staging, name, split, schema, groups()), content.hexdigest()
