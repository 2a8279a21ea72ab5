"""Reading a folder of pictures and their graph files."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from ...core.graph import Graph
from ...core.recipe import Flag, Recipe
from ...core.support.errors import VGCureError, first_line
from ...core.support.progress import note
from ...core.support.seeds import digest
from ...graphs.drawing import photos
from ...graphs.edge_list import EdgeList
from ...graphs.parsing import SUFFIXES, Hints, read_graph

MOST_NODES, MOST_EDGES = 100, 300
LONGEST_SIDE = 2048  # pixels, to which a larger picture is shrunk
_NOTES = re.compile(r"(?i)(?:readme|licen[cs]e)\.txt")  # edge lists may have this suffix too


class PicturedGraph(NamedTuple):
    """A picture and its graph."""

    name: str  # fit for the ``graph_id`` column
    picture: Path
    digest: str  # of both
    graph: Graph
    has_relations: bool  # whether every edge has a label, and no label was dropped with a parallel edge
    remarks: Mapping[str, str]  # what the user is told, each with the name of the file that it is about


def _stem(path: Path) -> str:
    """What a picture and its graph file share. ``dot -O`` calls the picture of ``a.dot`` ``a.dot.png``."""
    name = Path(unicodedata.normalize("NFC", path.name))
    while name.suffix.lower() in (*photos.SUFFIXES, *SUFFIXES, ".gz"):
        name = Path(name.stem)
    return str(name)


def _is_picture_or_graph(path: Path) -> bool:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    return (path.suffix.lower() in photos.SUFFIXES or suffix in SUFFIXES) and not _NOTES.fullmatch(path.name)


def _listing(folder: Path) -> list[Path]:
    """Without hidden files, such as the ``._a.png`` that macOS leaves."""
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise VGCureError(f"Cannot list {folder} ({first_line(error)}); give --pictures a folder.") from error


def _picture_and_graph(stem: str, files: Sequence[Path]) -> tuple[Path, Path]:
    pictures = [path for path in files if path.suffix.lower() in photos.SUFFIXES]
    graphs = [path for path in files if path not in pictures]
    if not graphs:
        raise VGCureError(
            f"The picture {pictures[0]} has no graph file; put {stem}.csv, or one in DOT, GraphML, GEXF, GML, Pajek "
            "or JSON, beside it."
        )
    if not pictures:
        raise VGCureError(f"The graph {graphs[0]} has no picture; put {stem}.png, .jpg or .webp beside it, or move it.")
    for rivals in (pictures, graphs):
        if len(rivals) > 1:
            raise VGCureError(f"{rivals[0]} and {rivals[1].name} have the same stem; rename or move one of them.")
    return pictures[0], graphs[0]


def _shown_names(source: EdgeList, file: Path) -> list[str]:
    """The names as a picture shows them. Raises if a reply could not say which node it means."""
    remedy = "give each node a name of its own, in the picture too"
    if source.unlike_its_drawing:
        raise VGCureError(f"{file} has {source.unlike_its_drawing}; {remedy}.")
    is_dot = not {".dot", ".gv"}.isdisjoint(map(str.lower, file.suffixes))  # where an id may hold a line break too
    names = [" ".join((re.sub(r"\\[nlr]", " ", name) if is_dot else name).split()) for name in source.names]
    seen: dict[str, str] = {}
    for name, typed in zip(names, source.names, strict=True):
        first = seen.setdefault(unicodedata.normalize("NFKC", name).casefold().replace(" ", ""), typed)
        if first != typed:
            raise VGCureError(
                f"The nodes {first!r} and {typed!r} of {file} differ only in letter case or spacing; {remedy}."
            )
    return names


def _whole_graph(source: EdgeList, file: Path) -> Graph:
    """Its nodes are sorted, so that the order of a file's lines changes no question."""
    if len(source.names) > MOST_NODES or len(source.codes) > MOST_EDGES:
        raise VGCureError(
            f"{file} has {len(source.names):,} nodes and {len(source.codes):,} edges, and a picture may have "
            f"{MOST_NODES} and {MOST_EDGES}; leave it out."
        )
    shown = _shown_names(source, file)
    order = sorted(range(len(shown)), key=shown.__getitem__)
    names = sorted(shown)
    places = [(a, b, r) if source.directed or a < b else (b, a, r) for a, r, b in source.among(order)]
    return Graph(source.directed, tuple(names), tuple((names[a], r, names[b]) for a, b, r in sorted(places)))


def _pair(name: str, picture: Path, file: Path, hints: Hints) -> PicturedGraph:
    source = read_graph(file, hints)
    graph = _whole_graph(source, file)
    has_relations = all(graph.relations) and not source.parallel
    remarks = {source.account(): file.name}
    if any(graph.relations) and not has_relations:
        remarks["no questions about relations, as some edges have no label or are parallel"] = file.name
    if max(photos.opened(picture).size) > LONGEST_SIDE:  # and a broken one stops the build before it writes
        remarks[f"shrunk to {LONGEST_SIDE:,} pixels a side; check with `vgcure show` that it is legible"] = picture.name
    both = digest(hashlib.sha256(picture.read_bytes()).hexdigest(), graph.to_json())
    return PicturedGraph(name, picture.resolve(), both, graph, has_relations, remarks)


def _pairs(files: Iterable[Path], hints: Hints) -> list[PicturedGraph]:
    by_stem = defaultdict(list)
    for path in files:
        by_stem[_stem(path)].append(path)
    paired = {stem: _picture_and_graph(stem, own) for stem, own in by_stem.items()}
    found: dict[str, PicturedGraph] = {}
    for stem, (picture, file) in paired.items():
        name = re.sub(r"\W+", "_", stem)[:40]
        while name in found:
            name += f"_{len(found) + 1}"
        found[name] = _pair(name, picture, file, hints)
    return list(found.values())


@dataclass(frozen=True)
class PictureOptions(Hints):
    pictures: str | Path | None = Flag(
        "Your PNG, JPEG or WebP pictures, each beside a graph file of the same stem.", Path, metavar="FOLDER"
    ).default(None)

    def __getstate__(self) -> dict[str, object]:
        """Each worker finds its pairs in its jobs."""
        return {"pairs": ()}

    @cached_property
    def files(self) -> list[Path]:
        if self.pictures is None:
            raise VGCureError(
                "The suite pictures has no pictures of its own; run `vgcure build --pictures FOLDER`, "
                "and name the folder that it makes with --dataset."
            )
        return _listing(Path(self.pictures).expanduser())

    @cached_property
    def pairs(self) -> Sequence[PicturedGraph]:
        if pairs := _pairs(filter(_is_picture_or_graph, self.files), replace(self, keep_names=True)):
            return pairs
        raise VGCureError(
            f"{self.pictures} has no pictures; put PNG, JPEG or WebP files and their graphs directly in it."
        )

    def record(self) -> dict[str, object]:
        return {"inputs": digest([(pair.name, pair.digest) for pair in self.pairs])}

    @property
    def growth(self) -> float:
        """A picture's mean megabytes, doubled as one that is encoded again may grow."""
        return 2 * sum(pair.picture.stat().st_size for pair in self.pairs) / len(self.pairs) / 1e6


def plan(recipe: Recipe[PictureOptions]) -> Sequence[PicturedGraph]:
    """The pairs in the order of their file names. Says what was done with the files, in a line for each way."""
    pairs = recipe.options.pairs[: recipe.graphs]
    files = defaultdict(list)
    for pair in pairs:
        for remark, file in pair.remarks.items():
            files[remark].append(file)
    for path in filterfalse(_is_picture_or_graph, recipe.options.files):
        files["passed over, as neither a PNG, JPEG or WebP picture nor a graph file"].append(path.name)
    for remark, (first, *others) in files.items():
        note(f"{first}{f' and {len(others):,} more' if others else ''}: {remark}", recipe.verbose)
    return pairs
