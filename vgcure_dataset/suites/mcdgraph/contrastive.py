"""Pairs of graphs that are equal or one edit apart, drawn in the same layout or in different ones."""

from itertools import permutations
from random import Random

import numpy as np

from ...core.geometry import Geometry
from ...core.graph import Graph
from ...graphs.drawing import planar
from ...graphs.drawing.arrange import arrange, at_positions
from ...graphs.drawing.scene import Look, Scene
from ...graphs.shapes import RELATIONS

LEAST_MOVE = 90  # pixels that nodes move on average between "different" layouts


def edited(graph: Graph, rng: Random) -> Graph | None:
    """The graph with one edge relabelled, reversed, moved at one end, or removed; None if that edit cannot be made."""
    edges = list(graph.edges)
    a, relation, b = edges.pop(rng.randrange(len(edges)))
    free = [(x, y) for x, y in permutations(graph.nodes, 2) if y not in graph.around(x)]
    options = {
        "relabel": [(a, other, b) for other in RELATIONS if other != relation],
        "move": [(x, relation, y) for x, y in free if x == a or y == b],
        "remove": [],
    }
    if graph.directed:
        options["reverse"] = [] if a in graph.out(b) else [(b, relation, a)]
    edit = rng.choice(list(options))
    if edit != "remove":
        if not options[edit]:
            return None
        edges.append(rng.choice(options[edit]))
    return Graph(graph.directed, graph.nodes, tuple(sorted(edges)))


def _places(geometry: Geometry) -> tuple[planar.Array, planar.Array]:
    return planar.as_boxes([node.box for node in geometry.nodes.values()])


def drawn_pair(first: Graph, second: Graph, same_layout: bool, rng: Random) -> tuple[Geometry, Geometry] | None:
    one = arrange(first, rng)
    if one is None:
        return None
    points, half = _places(one)
    if same_layout:
        other = at_positions(Scene(second, Look()), points, half)
        return (one, other) if isinstance(other, Geometry) and other.nodes == one.nodes else None
    another = arrange(second, rng)
    if another is None:
        return None
    moves = _places(another)[0] - points
    return (one, another) if np.abs(moves - moves.mean()).mean() >= LEAST_MOVE else None
