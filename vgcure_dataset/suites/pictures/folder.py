"""Reading a folder of pictures and their graph files."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from ...answers.types.edges import PARALLEL
from ...core.graph import Graph
from ...core.namesakes import shown
from ...core.recipe import Flag, Recipe
from ...core.support.errors import VGCureError, counted
from ...core.support.progress import note
from ...core.support.seeds import digest
from ...graphs.drawing import photos
from ...graphs.edge_list import EdgeList
from ...graphs.parsing import Hints, read_graph
from .pairing import by_stem, is_picture_or_graph, listing, picture_and_graph

MOST_NODES, MOST_EDGES = 100, 300
LONGEST_SIDE = 2048  # pixels, to which a larger picture is shrunk


class PicturedGraph(NamedTuple):
    """A picture and its graph."""

    name: str  # fit for the ``graph_id`` column
    picture: Path
    digest: str  # of both
    graph: Graph
    has_relations: bool  # whether every edge has a label, and no label was dropped with a parallel edge
    remarks: Mapping[str, str]  # what the user is told, each with the name of the file that it is about


def _shown_names(source: EdgeList, file: Path) -> list[str]:
    """The names as a picture shows them. Only in a list of edges can two still read alike, by a slip."""
    remedy = "give each node a name of its own, in the picture too"
    if source.unlike_its_drawing:
        raise VGCureError(f"{file} has {source.unlike_its_drawing}; {remedy}.")
    names = [" ".join(name.split()) for name in source.names]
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
    unsorted = _shown_names(source, file)
    order = sorted(range(len(unsorted)), key=unsorted.__getitem__)
    names = sorted(unsorted)
    places = []
    for a, _, b in source.among(order):
        label = PARALLEL.join(sorted(filter(None, source.relations_between(order[a], order[b]))))
        places.append((a, b, label) if source.directed or a < b else (b, a, label))
    return Graph(source.directed, tuple(names), tuple((names[a], r, names[b]) for a, b, r in sorted(places)))


def _pair(name: str, picture: Path, side: int, file: Path, hints: Hints) -> PicturedGraph:
    source = read_graph(file, hints)
    graph = _whole_graph(source, file)
    has_relations = all(graph.relations) and not source.parallel
    remarks = {source.account(): file.name}
    if any(graph.relations) and not has_relations:
        remarks["no questions about relations, as some edges have no label or are parallel"] = file.name
    if any(name != shown(name) for name in graph.nodes):
        remarks["some nodes show the same text, so no question is about those"] = file.name
    if side > LONGEST_SIDE:
        remarks[f"shrunk to {LONGEST_SIDE:,} pixels a side; check with `vgcure show` that it is legible"] = picture.name
    both = digest(hashlib.sha256(picture.read_bytes()).hexdigest(), graph.to_json())
    return PicturedGraph(name, picture.resolve(), both, graph, has_relations, remarks)


class Contents(NamedTuple):
    """What a folder holds."""

    pairs: list[PicturedGraph]
    faults: list[str]  # a line for each file that cannot be used
    unusable: int  # pairs of files, or halves of one


@contextmanager
def _noting(faults: list[str]) -> Iterator[None]:
    try:
        yield
    except VGCureError as error:
        faults.append(str(error))


def _contents(files: Iterable[Path], hints: Hints) -> Contents:
    """Every picture is decoded here, so that a broken one stops the build before it writes."""
    pairs: dict[str, PicturedGraph] = {}
    faults: list[str] = []
    groups = by_stem(files)
    for stem, group in groups.items():
        name, side = re.sub(r"\W+", "_", stem)[:40], 0
        while name in pairs:
            name += f"_{len(pairs) + 1}"
        with _noting(faults):
            picture, file = picture_and_graph(stem, group)
            with _noting(faults):
                side = max(photos.opened(picture).size)
            if side:
                pairs[name] = _pair(name, picture, side, file, hints)
            else:  # its graph may need mending too
                _whole_graph(read_graph(file, hints), file)
    distinct = list(dict.fromkeys(faults))  # a bad option is the same fault in every file
    return Contents(list(pairs.values()), distinct, len(groups) - len(pairs))


@dataclass(frozen=True)
class PictureOptions(Hints):
    of_a_picture = True

    pictures: str | Path | None = Flag(
        "Your PNG, JPEG or WebP pictures, each beside a graph file of the same stem.", Path, metavar="FOLDER"
    ).default(None)
    skip_bad: bool = Flag(
        "With --pictures, name the files that cannot be used, and build the rest.", bool, "--skip-bad"
    ).default(False)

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
        return listing(Path(self.pictures).expanduser())

    @cached_property
    def contents(self) -> Contents:
        return _contents(self.files, replace(self, keep_names=True))

    @cached_property
    def pairs(self) -> Sequence[PicturedGraph]:
        pairs, faults, _ = self.contents
        if faults and not (pairs and self.skip_bad):
            rest = f" Or add --skip-bad to build only the {counted(len(pairs), 'good picture')}." if pairs else ""
            raise VGCureError("\n".join(faults) + rest)
        if not pairs:
            other = f" in a format that is read, only files such as {self.files[0].name}" if self.files else ""
            raise VGCureError(
                f"{self.pictures} has no pictures{other}; put PNG, JPEG or WebP files and their graphs directly in it."
            )
        return pairs

    def record(self) -> dict[str, object]:
        return {"inputs": digest([(pair.name, pair.digest) for pair in self.pairs])}

    @property
    def growth(self) -> float:
        """A picture's mean megabytes, doubled as one that is encoded again may grow."""
        return 2 * sum(pair.picture.stat().st_size for pair in self.pairs) / len(self.pairs) / 1e6


def plan(recipe: Recipe[PictureOptions]) -> Sequence[PicturedGraph | None]:
    """The pairs in the order of their file names, and None for each that is skipped. Says what was done with them."""
    pairs = recipe.options.pairs[: recipe.graphs]
    files = defaultdict(list)
    for pair in pairs:
        for remark, file in pair.remarks.items():
            files[remark].append(file)
    for path in filterfalse(is_picture_or_graph, recipe.options.files):
        files["passed over, as neither a PNG, JPEG or WebP picture nor a graph file"].append(path.name)
    for remark, (first, *others) in files.items():
        note(f"{first}{f' and {len(others):,} more' if others else ''}: {remark}", recipe.verbose)
    for fault in recipe.options.contents.faults:
        note(f"Skipped: {fault}")
    return [*pairs, *[None] * recipe.options.contents.unusable]
