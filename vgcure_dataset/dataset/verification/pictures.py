"""Every picture: its geometry against its graph and the legibility rules, and its pixels against its geometry."""

import hashlib
import io
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from ...core import Row, Suite, registry
from ...core.check import Check
from ...core.geometry import Geometry
from ...core.row import config_of
from ...core.support.errors import VGCureError
from ...core.support.progress import progress
from ...core.support.workers import Workers
from ...graphs.drawing.legibility import faults
from ...graphs.drawing.styles import ALL_STYLES
from ...graphs.drawing.text import bundled_font
from ..store.dataset import Dataset
from ..store.manifest import SuiteRecord
from ..store.schema import GRAPHS
from ..store.writer import file_hash
from .pixels import pixel_faults


class Lettering(NamedTuple):
    """The font that a build's text is checked against."""

    file: str | None = None  # None for the style's own
    at_hand: bool = True


def _lettering(record: SuiteRecord, font: Path | None) -> Lettering:
    """How the text of a build can be checked, with the font file that the user gave."""
    built_with = record.recipe.get("font")
    if not built_with:
        return Lettering()
    if not font:
        return Lettering(at_hand=False)
    if file_hash(font) != built_with["sha256"]:
        raise VGCureError(f"{font} is not the font of this build; give --font its {built_with['name']}.")
    return Lettering(str(font))


def _edge(source: str, label: str, target: str, has_arrow: bool) -> tuple[str, str, str, bool]:
    """A line without an arrow is the same from either end."""
    first, last = (source, target) if has_arrow else sorted((source, target))
    return first, " ".join(label.split()), last, has_arrow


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
        _edge(prefix + s, r, prefix + o, graph["directed"])
        for prefix, graph in graphs.items()
        for s, r, o in graph["edges"]
    )
    drawn = Counter(
        _edge(e.source, e.text if e.label else suite.legend.get(e.colour or "", ""), e.target, e.arrow)
        for e in geometry.edges
    )
    wrong += [edge[1] for edge in (drawn - wanted).elements()]
    ends = [
        Counter((source, target, arrow) for source, _, target, arrow in edges.elements()) for edges in (drawn, wanted)
    ]
    task = registry.tasks().get(config_of(row.get("id", "")))
    if wrong != list(task.masks if task else ()) or ends[0] != ends[1]:
        yield "the names or edges drawn are not the graph's"


def _drawing_faults(row: Row, suite: Suite, lettering: Lettering) -> list[str]:
    if not suite.draws:
        Image.open(io.BytesIO(row["image"]["bytes"])).load()
        return []
    geometry = Geometry.from_json(row["geometry"] or "")
    found = list(_graph_faults(row, geometry, suite))
    found += [f"rule {fault.rule}: {fault.what}" for fault in faults(geometry)]
    font = lettering.file or bundled_font(ALL_STYLES[geometry.style].font)
    return found or pixel_faults(row["image"]["bytes"], geometry, font if lettering.at_hand else None)


def _faults(row: Row, suite: Suite, lettering: Lettering) -> list[str]:
    try:
        found = _drawing_faults(row, suite, lettering)
        with registry.running(suite):
            return [*found, *suite.check_picture(row)]
    except (ValueError, LookupError, TypeError, OSError) as error:
        return [f"the picture or its geometry cannot be read ({error!r})"]


def _problems(suite_name: str, lettering: Lettering, rows: Sequence[Row]) -> list[list[str]]:
    """The problems of each picture."""
    suite = registry.suites()[suite_name]
    return [
        [f"{row.get('id') or row['graph_id']}: {fault}" for fault in _faults(row, suite, lettering)] for row in rows
    ]


def _distinct_pictures(dataset: Dataset, suite: Suite, readable: Sequence[str]) -> Iterator[Row]:
    holders = [GRAPHS] if suite.picture_config else [task.config for task in suite.tasks]
    seen: set[bytes] = set()
    for config in (name for name in holders if name in readable):
        columns = ["graph_id", "image", "graph", "geometry"] + ([] if config == GRAPHS else ["id", "graph_b"])
        for row in dataset.rows(config, columns):
            described = f"{row['geometry']}{row['graph']}{row.get('graph_b')}"
            key = hashlib.sha256(row["image"]["bytes"] + described.encode()).digest()
            if key not in seen or config == GRAPHS:
                seen.add(key)
                yield row


def _batches(rows: Iterator[Row], size: int) -> Iterator[list[Row]]:
    while batch := list(islice(rows, size)):
        yield batch


def check_pictures(dataset: Dataset, readable: Sequence[str], font: Path | None, workers: Workers) -> Check:
    drawn = {name: one for name, one in dataset.suites.items() if name in registry.suites() and not one.imported}
    total = sum(figures["pictures"] for record in drawn.values() for figures in record.statistics.values())
    found, notes = [], []
    with progress("Checking pictures", total) as advance:
        for name, record in drawn.items():
            suite, lettering = registry.suites()[name], _lettering(record, font)
            if not lettering.at_hand:
                missing = record.recipe["font"]["name"]
                notes.append(f"text is checked for ink only; add --font {missing} to check its letters")
            if not suite.draws:
                notes.append(f"{name}: we did not draw these, so whether they show their graphs legibly is not checked")
            batches = _batches(_distinct_pictures(dataset, suite, readable), suite.chunk_jobs)
            for batch in workers.map(partial(_problems, name, lettering), batches):
                found += batch
                advance(len(batch))
    bad = sum(map(bool, found))
    fault = "illegible or misdrawn" if all(registry.suites()[name].draws for name in drawn) else "with a fault"
    summary = f"{len(found):,} checked, {bad:,} {fault}"
    return Check("pictures", summary, list(chain(*found)), notes, {"checked": len(found), "bad": bad})
