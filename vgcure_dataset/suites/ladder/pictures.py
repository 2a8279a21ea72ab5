"""Drawing each rung's pictures, until the tracer gets one exactly."""

from dataclasses import replace
from random import Random

import numpy as np

from ...core import Item, Recipe
from ...core.geometry import EdgeMark, Geometry
from ...core.graph import Graph, is_for_training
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


def _drawn(rung: Rung, for_training: bool, rng: np.random.Generator) -> tuple[Graph, Geometry] | None:
    """A picture, if this try gives one of the rung's kind."""
    names = [f"E{n + 1}" for n in sorted(rng.choice(HIGHEST_NAME, rung.nodes, replace=False))]
    geometry = tangled(names, rung.edges, rung.crossings, rng)
    if geometry is None or abs(crossings(geometry.edges) - rung.crossings) > rung.crossings / 8:
        return None
    graph, geometry = _named(geometry, for_training, seeded(names, "shuffle"))
    return (graph, geometry) if len(askable(graph)) >= NEIGHBOR_QUESTIONS and len(graph.components()) == 1 else None


def plan(recipe: Recipe[LadderOptions]) -> list[tuple[Rung, int]]:
    """Every rung has its jobs, so that ``quick``, which is the first of them, never gains a row from ``--rungs``."""
    return [(rung, index) for index in range(recipe.graphs or PICTURES) for rung in RUNGS]


def make(recipe: Recipe[LadderOptions], job: tuple[Rung, int]) -> list[Item]:
    rung, index = job
    if not recipe.options.includes(rung):
        return []
    rng = np.random.default_rng(int(digest(recipe.stream, "ladder", rung.name, index), 16))
    tries = (_drawn(rung, recipe.for_training, rng) for _ in range(MOST_TRIES))
    for replaced, (graph, geometry) in enumerate(filter(None, tries)):
        boxes = {name: node.box for name, node in geometry.nodes.items()}
        if not faults(geometry) and not misreadings(paint(geometry), boxes, graph.edges):
            return [Item(f"{rung.name}-{index:04}", rung.name, graph, geometry, replaced=replaced)]
    raise VGCureError(f"No picture of {rung.name} could be drawn legibly; try another --seed, and report this.")
