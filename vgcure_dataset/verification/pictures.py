"""Every picture: its geometry against its graph and the legibility rules, and its pixels against its geometry."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .. import registry
from ..core import Row, Suite
from ..core.row import config_of
from ..drawing.geometry import Geometry
from ..drawing.legibility import faults
from ..drawing.styles import ALL_STYLES
from ..drawing.text import bundled_font
from ..store.dataset import Dataset
from ..store.schema import GRAPHS
from .pixels import pixel_faults


class Lettering(NamedTuple):
    """The font that a build's text is checked against."""

    file: str | None = None  # None for the style's own
    at_hand: bool = True


class Batch(NamedTuple):
    suite: str
    rows: Sequence[Row]
    lettering: Lettering


def _graph_faults(row: Row, geometry: Geometry, suite: Suite) -> Iterator[str]:
    panels = {"A:": row["graph"], "B:": row["graph_b"]} if row.get("graph_b") else {"": row["graph"]}
    graphs = {prefix: json.loads(text or "") for prefix, text in panels.items()}
    nodes = {prefix + node: node for prefix, graph in graphs.items() for node in graph["nodes"]}
    if nodes.keys() != geometry.nodes.keys():
        yield "the nodes drawn are not the graph's"
        return
    named = ALL_STYLES[geometry.style].shape != "dot"
    wrong = [mark.text for key, mark in geometry.nodes.items() if named and mark.text.split() != nodes[key].split()]
    wanted = Counter(
        (prefix + s, " ".join(r.split()), prefix + o, graph["directed"])
        for prefix, graph in graphs.items()
        for s, r, o in graph["edges"]
    )
    drawn = Counter(
        (e.source, " ".join(e.text.split()) if e.label else suite.legend.get(e.colour or "", ""), e.target, e.arrow)
        for e in geometry.edges
    )
    wrong += [edge[1] for edge in (drawn - wanted).elements()]
    ends = [
        Counter((source, target, arrow) for source, _, target, arrow in edges.elements()) for edges in (drawn, wanted)
    ]
    task = registry.tasks().get(config_of(row.get("id", "")))
    if wrong != list(task.masks if task else ()) or ends[0] != ends[1]:
        yield "the names or edges drawn are not the graph's"


def _faults(row: Row, suite: Suite, lettering: Lettering) -> list[str]:
    try:
        geometry = Geometry.from_json(row["geometry"] or "")
        found = list(_graph_faults(row, geometry, suite))
        found += [f"rule {fault.rule}: {fault.what}" for fault in faults(geometry)]
        font = lettering.file or bundled_font(ALL_STYLES[geometry.style].font)
        found = found or pixel_faults(row["image"]["bytes"], geometry, font if lettering.at_hand else None)
        return [*found, *suite.check_picture(row)]
    except (ValueError, LookupError, TypeError, OSError) as error:
        return [f"the picture or its geometry cannot be read ({error!r})"]


def check_batch(batch: Batch) -> list[list[str]]:
    """The problems of each picture."""
    suite = registry.suites()[batch.suite]
    return [
        [f"{row.get('id') or row['graph_id']}: {fault}" for fault in _faults(row, suite, batch.lettering)]
        for row in batch.rows
    ]


def batches(dataset: Dataset, configs: Sequence[str], size: int) -> Iterator[list[Row]]:
    """Each distinct picture of some configs, once."""
    seen: set[bytes] = set()
    batch: list[Row] = []
    for config in configs:
        columns = ["graph_id", "image", "graph", "geometry"] + ([] if config == GRAPHS else ["id", "graph_b"])
        for row in dataset.rows(config, columns):
            key = hashlib.sha256(
                row["image"]["bytes"] + f"{row['geometry']}{row['graph']}{row.get('graph_b')}".encode()
            ).digest()
            if key not in seen or config == GRAPHS:
                seen.add(key)
                batch.append(row)
            if len(batch) == size:
                yield batch
                batch = []
    if batch:
        yield batch
