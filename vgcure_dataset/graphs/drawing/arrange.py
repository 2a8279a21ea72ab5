"""The search for a legible geometry."""

from dataclasses import replace
from random import Random

import numpy as np

from ...core.geometry import Geometry
from ...core.graph import Graph
from ...core.support.seeds import seeded
from .layouts import ALL_LAYOUTS, circular
from .legibility import faults
from .nudge import Nudger
from .planar import Array
from .routing import Routes
from .scene import Look, Scene
from .styles import COLOURS

ROUNDS = 6  # fresh layouts
REPAIRS = 8  # tries with each one
DENSEST = 11.5  # past this mean degree the labels do not fit, so the search is not begun
GROWTH = 1.05  # of the drawing after each failure
JITTER = 0.018  # of the drawing's side


def largest_side(scene: Scene) -> float:
    """Past this many pixels a model would shrink the picture until its text could not be read."""
    return max(2016, 480 * len(scene.degree) ** 0.5, 26 * float(scene.text_half.real.mean()))


def _scaled(scene: Scene, points: Array) -> Array:
    """Stretch a layout so that its edges have about the length that their labels will need."""
    if not scene.ends:
        return points * 100
    mean_degree = 2 * len(scene.bundles) / np.count_nonzero(scene.degree)
    marks = scene.text_half.mean() + scene.label_half.mean()
    crowding = 1 + 0.33 * max(0, mean_degree - 2) + 0.035 * max(0, scene.degree.max() - 5)
    wanted = (marks.real + marks.imag + 62) * crowding * scene.look.spread
    return points * wanted / abs(points[scene.source] - points[scene.target]).mean()


def at_positions(scene: Scene, points: Array, half: Array) -> Geometry | list[int]:
    """The geometry with nodes at ``points`` if it is legible, else the nodes that are in trouble."""
    routes = Routes(scene, points, half)
    labels, stuck = routes.place_labels()
    if stuck:
        return sorted({node for edge in stuck for node in scene.ends[edge]})
    geometry = routes.geometry(labels)
    found = faults(geometry)
    return sorted({scene.place[node] for fault in found for node in fault.nodes}) if found else geometry


def arrange(graph: Graph, rng: Random, look: Look | None = None) -> Geometry | None:
    """A legible geometry for ``graph`` in the style and layout of ``look``, or None if the search finds none.

    Each failure shakes the nodes that caused it and grows the drawing. Repeated failure starts again
    from another layout seed and, for a dense graph, from a circle.
    """
    look = look or Look()
    if look.style.colourful and not look.node_colours:
        shades = seeded("colours", graph.key())  # not from ``rng``, or the style would change the layout too
        look = replace(look, node_colours={node: shades.choice(list(COLOURS)) for node in graph.nodes})
    scene = Scene(graph, look)
    count = len(graph.nodes)
    if count == 1:
        alone = at_positions(scene, np.zeros(1, complex), scene.node_half())
        return alone if isinstance(alone, Geometry) else None
    if scene.label_half.any() and scene.degree.mean() > DENSEST:
        return None
    layout = ALL_LAYOUTS[look.layout]
    nudger = Nudger(scene, layout.keep)
    density = 2 * len(scene.bundles) / (count * (count - 1))
    # The turn from which every other start is a circle.
    circle_from = ROUNDS
    if density > 0.25:
        circle_from = 0 if density > 0.66 and count > 5 else 1
    limit = largest_side(scene)
    rim = 1 + 0.08 * max(0, scene.degree.mean() - 4)
    for turn in range(ROUNDS if layout.free else 3 * ROUNDS):
        propose = circular if layout.free and turn in range(circle_from, ROUNDS, 2) else layout.propose
        points = _scaled(scene, propose(scene, rng)) * GROWTH ** (2 * min(turn, ROUNDS))
        for repair in range(REPAIRS + 2 * min(turn, ROUNDS)):
            half = scene.node_half(min(2.4, rim + 0.25 * turn + 0.07 * repair))
            side = max(np.ptp(points.real), np.ptp(points.imag)) + 2 * half.real.max()
            points = nudger.settle(points * min(1, 0.94 * limit / side), half, steps=8 + 4 * min(turn, 3))
            result = at_positions(scene, points, half)
            if isinstance(result, Geometry):
                if max(result.size) <= limit:
                    return result
                break
            moved: Array = points.copy()
            shake = JITTER * min(side, limit)
            moved[result] += [complex(rng.gauss(0, shake), rng.gauss(0, shake)) for _ in result]
            points = layout.keep(moved, points) * GROWTH
    return None
