"""Drawing each rung's pictures, until the tracer gets one exactly."""

from dataclasses import replace
from itertools import count
from pathlib import Path
from random import Random

import numpy as np

from ...core import Item, Recipe
from ...core.geometry import EdgeMark, Geometry
from ...core.graph import Graph, is_for_training
from ...core.subset import Share
from ...core.support.errors import VGCureError
from ...core.support.seeds import digest, seeded
from ...graphs.drawing.curves import crossings
from ...graphs.drawing.legibility import faults
from ...graphs.drawing.paint import paint
from ...graphs.drawing.tangle import tangled
from .asking import NEIGHBOR_QUESTIONS, askable, number
from .checks import misreadings
from .options import LadderOptions
from .rungs import RUNGS, Rung

PICTURES = 25  # a rung
HIGHEST_NAME = 99
MOST_TRIES = 200
CURVES_A_NODE = 20  # that are tried at once for a stream's picture
FEW_BATCHES = 24  # for one edge. A picture with no crossings often has no room left, and is best begun again
SHIPPED = Path(__file__).with_name("quick.json.xz")

Job = tuple[Rung, int, Item | None]  # a rung, a picture's number in it, and that picture if it ships


def _in_order(geometry: Geometry) -> Geometry:
    """Marks by the numbers of their names, so that their stored order says nothing of how they were drawn."""

    def rising(edge: EdgeMark) -> EdgeMark:
        if number(edge.source) < number(edge.target):
            return edge
        return edge._replace(source=edge.target, target=edge.source, points=edge.points[::-1])

    edges = sorted(map(rising, geometry.edges), key=lambda edge: (number(edge.source), number(edge.target)))
    nodes = {name: geometry.nodes[name] for name in sorted(geometry.nodes, key=number)}
    return replace(geometry, nodes=nodes, edges=tuple(edges))


def _named(geometry: Geometry, for_training: bool, rng: Random) -> tuple[Graph, Geometry]:
    """A picture and its graph, with the names shuffled until the graph is in the wanted half of all graphs."""
    names = list(geometry.nodes)
    while True:
        geometry = _in_order(geometry)
        graph = Graph(False, tuple(names), tuple((edge.source, "", edge.target) for edge in geometry.edges))
        if is_for_training(graph) == for_training:
            return graph, geometry
        geometry = geometry.renamed(dict(zip(names, rng.sample(names, len(names)), strict=True)))


def _drawn(rung: Rung, for_training: bool, rng: np.random.Generator, **how: int) -> tuple[Graph, Geometry] | None:
    """A picture, if this try gives one of the rung's kind."""
    names = [f"E{n + 1}" for n in sorted(rng.choice(HIGHEST_NAME, rung.nodes, replace=False))]
    geometry = tangled(names, rung.edges, rung.crossings, rng, **how)
    if geometry is None or abs(crossings(geometry.edges) - rung.crossings) > rung.crossings / 8:
        return None
    graph, geometry = _named(geometry, for_training, seeded(names, "shuffle"))
    return (graph, geometry) if len(askable(graph)) >= NEIGHBOR_QUESTIONS and len(graph.components()) == 1 else None


def _shipped(recipe: Recipe[LadderOptions]) -> dict[str, Item]:
    """The pictures of the default ladder by their names, if it is that one. ``quick`` has them all."""
    if recipe.stream != 0 or recipe.graphs or not SHIPPED.exists():
        return {}
    share, items = Share.read(SHIPPED), {}
    replaced = dict(share.replaced)  # only each rung's total is kept, so its first picture takes it
    for row in share.rows:
        name, rung, geometry = row["graph_id"], row["structure"], Geometry.from_json(row["geometry"] or "")
        items[name] = Item(name, rung, Graph.from_json(row["graph"] or ""), geometry, replaced=replaced.pop(rung, 0))
    return items


def _name(rung: Rung, index: int) -> str:
    return f"{rung.name}-{index:04}"


def plan(recipe: Recipe[LadderOptions]) -> list[Job]:
    """Every rung has its jobs, so that ``quick``, which is the first of them, never gains a row from ``--rungs``."""
    shipped, indices = _shipped(recipe), range(recipe.graphs or PICTURES)
    return [(rung, index, shipped.get(_name(rung, index))) for index in indices for rung in RUNGS]


def make(recipe: Recipe[LadderOptions], job: Job) -> list[Item]:
    rung, index, shipped = job
    if not recipe.options.includes(RUNGS.index(rung) + 1):
        return []
    if shipped:
        return [shipped]
    rng = np.random.default_rng(int(digest(recipe.stream, "ladder", rung.name, index), 16))
    tries = (_drawn(rung, recipe.for_training, rng) for _ in range(MOST_TRIES))
    for replaced, (graph, geometry) in enumerate(filter(None, tries)):
        boxes = {name: node.box for name, node in geometry.nodes.items()}
        if not faults(geometry) and not misreadings(paint(geometry), boxes, graph.edges):
            return [Item(_name(rung, index), rung.name, graph, geometry, replaced=replaced)]
    raise VGCureError(f"No picture of {rung.name} could be drawn legibly; try another --seed, and report this.")


def problem(recipe: Recipe[LadderOptions], level: int) -> list[Item]:
    """A picture that is not read back, which takes most of a build's time and seldom finds a fault."""
    rung, rng = RUNGS[level - 1], np.random.default_rng(int(digest(recipe.stream, "ladder"), 16))
    effort = {"batch": CURVES_A_NODE * rung.nodes} | ({} if rung.crossings else {"most_batches": FEW_BATCHES})
    tries = (_drawn(rung, recipe.for_training, rng, **effort) for _ in count())
    graph, geometry = next(filter(None, tries))
    return [Item(_name(rung, 0), rung.name, graph, geometry)]
