"""Every picture: its geometry against its graph and the legibility rules, and its pixels against its geometry."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ..drawing.geometry import Geometry
from ..drawing.legibility import faults
from ..drawing.styles import ALL_STYLES
from ..drawing.text import bundled_font
from ..store.dataset import Dataset, Row
from ..store.schema import GRAPHS
from .pixels import pixel_faults

BATCH = 100
_SIGNS = {"blue": "like", "red": "dislike"}


def _graph_faults(row: Row, geometry: Geometry) -> Iterator[str]:
    panels = {"A:": row["graph"], "B:": row["graph_b"]} if row.get("graph_b") else {"": row["graph"]}
    graphs = {prefix: json.loads(text) for prefix, text in panels.items()}
    nodes = {prefix + node: node for prefix, graph in graphs.items() for node in graph["nodes"]}
    if nodes.keys() != geometry.nodes.keys():
        yield "the nodes drawn are not the graph's"
        return
    # Only an infilling picture hides a text, and only one.
    masks = int(row.get("task") == "infilling")
    named = ALL_STYLES[geometry.style].shape != "dot"
    wrong = [mark.text for key, mark in geometry.nodes.items() if named and mark.text.split() != nodes[key].split()]
    wanted = Counter(
        (prefix + s, " ".join(r.split()), prefix + o, graph["directed"])
        for prefix, graph in graphs.items()
        for s, r, o in graph["edges"]
    )
    drawn = Counter(
        (e.source, " ".join(e.text.split()) if e.label else _SIGNS.get(e.colour or "", ""), e.target, e.arrow)
        for e in geometry.edges
    )
    wrong += [edge[1] for edge in (drawn - wanted).elements()]
    ends = [Counter(edge[::2] for edge in edges.elements()) for edges in (drawn, wanted)]
    if wrong != ["[MASK]"] * masks or ends[0] != ends[1]:
        yield "the names or edges drawn are not the graph's"


def _faults(row: Row, font: str | bool) -> list[str]:
    try:
        geometry = Geometry.from_json(row["geometry"])
        found = [*_graph_faults(row, geometry), *(f"rule {fault.rule}: {fault.what}" for fault in faults(geometry))]
        own = bundled_font(ALL_STYLES[geometry.style].font) if font is True else font or None
        return found or pixel_faults(row["image"]["bytes"], geometry, own)
    except (ValueError, LookupError, TypeError, OSError) as error:
        return [f"the picture or its geometry cannot be read ({error!r})"]


def check_batch(job: tuple[Sequence[Row], str | bool]) -> list[list[str]]:
    """The problems of each picture. The font is a file, True for the style's own, or False if it is not at hand."""
    rows, font = job
    return [[f"{row.get('id') or row['graph_id']}: {fault}" for fault in _faults(row, font)] for row in rows]


def batches(dataset: Dataset, configs: Sequence[str]) -> Iterator[list[Row]]:
    """Each distinct picture of some configs, once."""
    seen: set[bytes] = set()
    batch: list[Any] = []
    for config in configs:
        columns = ["graph_id", "image", "graph", "geometry"] + ([] if config == GRAPHS else ["id", "task", "graph_b"])
        for row in dataset.rows(config, columns):
            key = hashlib.sha256(
                row["image"]["bytes"] + f"{row['geometry']}{row['graph']}{row.get('graph_b')}".encode()
            ).digest()
            if key not in seen or config == GRAPHS:
                seen.add(key)
                batch.append(row)
            if len(batch) == BATCH:
                yield batch
                batch = []
    if batch:
        yield batch
