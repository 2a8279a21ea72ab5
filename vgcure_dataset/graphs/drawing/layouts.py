"""First guesses at node positions, from Graphviz, and the freedom that each layout leaves."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

import numpy as np

from .planar import Array, unit
from .scene import Scene

Keep = Callable[[Array, Array], Array]


def _graphviz(scene: Scene, program: str, rng: Random, **attributes: str) -> Array:
    """Positions from a Graphviz program. It sees numbers only, so no name can be read as DOT."""
    import pygraphviz  # scoring a reply must not load Graphviz
    from pygraphviz import graphviz as bindings

    graph = pygraphviz.AGraph(directed=program == "dot", strict=False, splines="none", **attributes)
    graph.node_attr.update(shape="point", label="")
    count = len(scene.graph.nodes)
    order = rng.sample(range(count), count)
    # Unseen links keep the components of a graph together but clear of each other.
    groups = [[scene.place[node] for node in group] for group in scene.graph.components()]
    groups.sort(key=len, reverse=True)
    links = [(rng.choice(groups[0]), rng.choice(group)) for group in groups[1:]]
    pairs = [scene.ends[edges[0]] for edges in scene.bundles.values()] + links
    # AGraph.add_edge builds wrappers that cost more than the layout, so call its bindings directly.
    handles = [bindings.agnode(graph.handle, b"%d" % number, 1) for number in range(count)]
    for a, b in sorted((order[a], order[b]) for a, b in pairs):
        bindings.agedge(graph.handle, handles[a], handles[b], None, 1)
    points = np.zeros(count, complex)
    for line in graph.draw(format="plain", prog=program).splitlines():
        if line.startswith(b"node"):
            _, number, x, y = line.split()[:4]
            points[int(number)] = complex(float(x), -float(y))
    graph.close()
    return points[order]


def _compact(points: Array) -> Array:
    """Turn the points so that their box is as small a square as can be."""
    turned = points * np.exp(1j * np.linspace(0, np.pi / 2, 8, endpoint=False))[:, None]
    return turned[np.maximum(np.ptp(turned.real, axis=1), 1.1 * np.ptp(turned.imag, axis=1)).argmin()]


def force(scene: Scene, rng: Random) -> Array:
    return _compact(_graphviz(scene, "neato", rng, start=str(rng.randrange(1, 2**30)), epsilon="0.0005"))


def kamada_kawai(scene: Scene, rng: Random) -> Array:
    return _compact(_graphviz(scene, "neato", rng, start=str(rng.randrange(1, 2**30)), mode="KK"))


def layered(scene: Scene, rng: Random) -> Array:
    points = _graphviz(scene, "dot", rng, nodesep="0.6", ranksep="0.7")
    return points + np.array([rng.uniform(-0.1, 0.1) for _ in points])


def radial(scene: Scene, rng: Random) -> Array:
    """Rings by distance from a well-connected node, which lies at the origin."""
    hub = max(range(len(scene.degree)), key=lambda node: scene.degree[node] + 2 * rng.random())
    graph = scene.graph
    depth = {graph.nodes[hub]: 0}
    queue = [graph.nodes[hub]]
    for node in queue:
        for other in sorted(graph.around(node) - depth.keys()):
            depth[other] = depth[node] + 1
            queue.append(other)
    outside = max(depth.values()) + 1
    rings = np.array([depth.get(node, outside) for node in graph.nodes])
    points = force(scene, rng)
    bearings = np.angle(points - points[hub])
    for ring in range(1, outside + 1):
        members = np.flatnonzero(rings == ring)
        if len(members) > 2:  # half-way to even spacing, in the same order
            members = members[bearings[members].argsort()]
            even = 2 * np.pi * np.arange(len(members)) / len(members)
            bearings[members] = (bearings[members] + even + (bearings[members] - even).mean()) / 2
    return np.where(rings, rings + 0.4, 0) * np.exp(1j * bearings)


def circular(scene: Scene, rng: Random) -> Array:
    """Evenly round a circle, in the order in which a force layout has the nodes."""
    points = force(scene, rng)
    rank = np.angle(points - points.mean()).argsort().argsort()
    return np.exp(2j * np.pi * (rank / len(points) + rng.random()))


def scattered(scene: Scene, rng: Random) -> Array:
    return np.array([complex(rng.random(), rng.random()) for _ in scene.degree])


def _anywhere(moved: Array, before: Array) -> Array:
    return moved


def _same_row(moved: Array, before: Array) -> Array:
    return moved.real + 1j * before.imag


def _same_ring(moved: Array, before: Array) -> Array:
    return unit(moved) * abs(before)


@dataclass(frozen=True)
class Layout:
    """``propose`` gives positions at any scale; ``keep`` pulls moved nodes back into the pattern."""

    propose: Callable[[Scene, Random], Array]
    keep: Keep = _anywhere

    @property
    def free(self) -> bool:
        return self.keep is _anywhere


# What --layout offers.
LAYOUTS = {
    "force": Layout(force),
    "layered": Layout(layered, _same_row),
    "circular": Layout(circular, _same_ring),
    "radial": Layout(radial, _same_ring),
}
ALL_LAYOUTS = LAYOUTS | {"kamada-kawai": Layout(kamada_kawai), "scattered": Layout(scattered)}
