"""Files against their hashes, and against the card."""

import re
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ...core import registry
from ...core.check import Check
from ..store.dataset import Dataset
from ..store.manifest import CARD, DataFile, configs_entry
from ..store.schema import GRAPHS, schema_of
from ..store.writer import file_hash


def _fault(path: Path, file: DataFile) -> str | None:
    if not path.is_file():
        return "is missing"
    if file_hash(path) != file.sha256 or file.sha256[:16] not in file.path:
        return "does not match its hash"
    with pq.ParquetFile(path) as parquet:
        if parquet.metadata.num_rows != file.rows:
            return f"has {parquet.metadata.num_rows} rows, and the card says {file.rows}"
        if not parquet.schema_arrow.equals(schema_of(file.config)):
            return "has other columns than this format's"
    return None


def check_files(dataset: Dataset) -> Check:
    files = [file for record in dataset.builds.values() for file in record.files]
    problems = [f"{file.path} {fault}" for file in files if (fault := _fault(dataset.path(file), file))]
    if dataset.header.get("configs") != configs_entry(dataset.builds):
        problems.append("README.md: the configs in its header are not the files that were built")
    if dataset.local:
        card = Path(dataset.location, CARD).read_text(encoding="utf-8", errors="replace")
        for config, split, rows in re.findall(r"(?m)^\| `(\w+)` \|.*\| (\w+) \| ([\d,]+) \|$", card):
            count = sum(file.rows for file in files if (file.config, file.split) == (config, split))
            if rows != f"{count:,}":
                problems.append(f"README.md: its table gives {config} {rows} rows, not {count:,}")
    return Check("files", f"{len(files)} files checked against their hashes and the card", problems)


def _may_be_null(dataset: Dataset, config: str) -> set[str]:
    record = dataset.record(config)
    if record.imported:
        return {"graph", "graph_b", "geometry", "num_nodes", "num_edges", "avg_degree"}
    is_kept_apart = config != GRAPHS and GRAPHS in record.configs
    task = registry.tasks().get(config)
    may_be_unknown = task and not registry.suites()[task.suite].draws
    return {"graph_b", "geometry"} if is_kept_apart or may_be_unknown else {"graph_b"}


def null_cells(dataset: Dataset, config: str) -> list[str]:
    allowed, found = _may_be_null(dataset, config), []
    for batch in dataset.batches(config):
        names = batch["graph_id" if config == GRAPHS else "id"]
        for column in (name for name in batch.schema.names if name not in allowed):
            cells = pc.struct_field(batch[column], "bytes") if column == "image" else batch[column]
            if cells.null_count:
                at_fault = names.filter(cells.is_null()).to_pylist()
                found += [f"{name or config}: its {column} is null" for name in at_fault]
    return found


def readable_configs(dataset: Dataset) -> list[str]:
    """The configs that can still be read, so that an altered file's wrong rows can be named as well."""

    def readable(file: DataFile) -> bool:
        try:
            found, wanted = pq.read_schema(dataset.path(file)), schema_of(file.config)
            return all(column.name in found.names and found.field(column.name).type == column.type for column in wanted)
        except (OSError, pa.ArrowException):
            return False

    return [config for config, files in dataset.files.items() if all(map(readable, files))]
