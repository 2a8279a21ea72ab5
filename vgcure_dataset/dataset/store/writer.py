"""Parquet files, laid out for the Hub's viewer and for its deduplication."""

import hashlib
import uuid
from collections.abc import Iterable, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from .manifest import DataFile

_SHARED = pa.struct([("bytes", pa.dictionary(pa.int32(), pa.binary())), ("path", pa.string())])


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def shared_images(pngs: pa.Array, places: Sequence[int]) -> pa.Array:
    """The image column of rows that show ``pngs[place]``, with no copy of a picture for each row."""
    encoded = pa.array(places, pa.int32()).dictionary_encode()
    pictures = pa.DictionaryArray.from_arrays(encoded.indices, pngs.take(encoded.dictionary))
    return pa.StructArray.from_arrays([pictures, pa.nulls(len(places), pa.string())], fields=list(_SHARED))


def write_file(
    staging: Path, config: str, split: str, schema: pa.Schema, groups: Iterable[pa.Table]
) -> DataFile | None:
    """Write each table as one row group, in a file named by its hash. None if there are no rows.

    Each table's image column comes from ``shared_images``.
    """
    path = staging / f"{uuid.uuid4().hex}.part"
    text = [name for name in schema.names if name != "image"]
    rows = 0
    with pq.ParquetWriter(
        path,
        schema.set(schema.get_field_index("image"), pa.field("image", _SHARED)),
        store_schema=False,  # so that readers see plain bytes, not our dictionary type
        compression={"image.bytes": "none", "image.path": "none"} | dict.fromkeys(text, "zstd"),
        write_statistics=[name for name in text if name not in ("prompt", "graph", "graph_b", "geometry")],
        write_page_index=True,
        # One dictionary page holds a row group's pictures, so the two claims about each share its bytes.
        dictionary_pagesize_limit=64 << 20,
    ) as writer:
        writer.add_key_value_metadata(schema.metadata)
        for table in groups:
            if table.num_rows:
                writer.write_table(table)
                rows += table.num_rows
    if not rows:
        path.unlink()
        return None
    sha256 = file_hash(path)
    name = f"data/{config}/{split}-{sha256[:16]}.parquet"  # a subset may have the very bytes of another config
    (staging / name).parent.mkdir(parents=True, exist_ok=True)
    path.replace(staging / name)
    return DataFile(config, split, name, rows, sha256)
