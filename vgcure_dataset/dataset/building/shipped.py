"""A subset that comes with the package, as rows without their pictures.

Finding legible drawings takes minutes, and painting them from their geometry takes seconds.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path

from ...core import Question, Row, registry
from ...core.geometry import Geometry
from ...core.row import config_of
from ...core.subset import Share
from ...core.support.workers import Workers
from ...graphs.drawing.paint import paint
from ..store.folder import changing
from ..store.manifest import SuiteRecord
from .build import SPARE_BYTES
from .card import render_card
from .chunks import ChunkWriter
from .passes import Passes

BYTES_A_ROW = 200_000
FEW_PICTURES = 100  # which take less time to paint than workers take to start


def _add(subset: str, writer: ChunkWriter, rows: Sequence[Row]) -> None:
    """Paint the picture that some rows share."""
    questions = [
        Question(config_of(row["id"]), row["question"], row["prompt"], row["answer"], row["variant"], id=row["id"])
        for row in rows
    ]
    geometry = Geometry.from_json(rows[0]["geometry"] or "")
    writer.chunk.subsets[subset].add(rows[0]["graph_id"])
    writer.add(paint(geometry), geometry.size, questions, "", rows[0])


def _painted(passes: Passes, share: Share) -> SuiteRecord:
    pictures = [list(rows) for _, rows in groupby(share.rows, lambda row: row["geometry"])]
    chunks = passes.fill(f"Painting {passes.suite.title}", partial(_add, share.subset), pictures)
    record = passes.write(chunks, passes.suite.split, share.recipe)
    record = replace(record, full_counts=share.full_counts, sources=list(share.sources))
    # Other versions of the font and PNG libraries may give other bytes, and those are not the whole build's.
    return replace(record, fingerprint=share.fingerprint) if record.fingerprint == share.own_fingerprint else record


def unpack(shares: Mapping[str, Share], out: Path) -> None:
    """Write some suites' shares of a subset into the dataset folder ``out``."""
    space = BYTES_A_ROW * sum(len(share.rows) for share in shares.values()) + SPARE_BYTES
    pictures = {row["geometry"] for share in shares.values() for row in share.rows}
    with changing(out, space) as change, Workers(1 if len(pictures) <= FEW_PICTURES else None) as workers:
        records = {
            suite: _painted(Passes(registry.suites()[suite], change.staging, workers), share)
            for suite, share in shares.items()
        }
        change.commit(records, render_card)
