"""The five legibility rules, judged on a picture's geometry.

1. No two nodes overlap, and everything lies inside the canvas.
2. No edge passes through a node that it does not end at.
3. Each label sits on (or right beside) its own edge, and touches no other edge, label, arrowhead or node.
4. No two edges run together, and each arrowhead shows, and belongs plainly to one edge.
5. Text is at least 16 pixels high.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import networkx as nx
import numpy as np

from ...core.geometry import HEAD_HALF_WIDTH, HEAD_LENGTH, Geometry
from . import curves, planar
from .planar import Array
from .styles import ALL_STYLES
from .text import TEXT_HEIGHT

TOGETHER_WITHIN = 4  # two edges run together if they stay this close...
TOGETHER_FOR = 50  # ...for this far, as lines that cross at under 9 degrees do
SHALLOWEST_DEGREES = 18  # at which two curves may be that close
BESIDE_WITHIN = 6
COMPONENT_GAP = 60


class Fault(NamedTuple):
    rule: int
    what: str
    nodes: tuple[str, ...] = ()  # moving these may cure it


def head_boxes(tip: Array, direction: Array) -> tuple[Array, Array]:
    """The boxes around arrowheads."""
    base, wing = tip - HEAD_LENGTH * direction, HEAD_HALF_WIDTH * 1j * direction
    corners = np.stack([tip, base + wing, base - wing]).view(float).reshape(3, -1)
    low, high = corners.min(0).view(complex), corners.max(0).view(complex)
    return (low + high) / 2, (high - low) / 2


class _Marks:
    """A geometry as arrays. Each edge is one or more segments, and ``owner`` says whose each is."""

    def __init__(self, geometry: Geometry) -> None:
        self.geometry = geometry
        self.names = list(geometry.nodes)
        self.node, self.node_half = planar.as_boxes([node.box for node in geometry.nodes.values()])
        edges = geometry.edges
        place = {name: i for i, name in enumerate(self.names)}
        self.source = np.array([place[edge.source] for edge in edges], int)
        self.target = np.array([place[edge.target] for edge in edges], int)
        self.start = planar.as_points([point for edge in edges for point in edge.points[:-1]])
        self.end = planar.as_points([point for edge in edges for point in edge.points[1:]])
        counts = np.array([len(edge.points) - 1 for edge in edges], int)
        self.owner = np.arange(len(edges)).repeat(counts)
        self.first = counts.cumsum() - counts
        self.last = self.first + counts - 1
        self.arrows = np.array([i for i, edge in enumerate(edges) if edge.arrow], int)
        self.tip = self.end[self.last[self.arrows]]
        self.heading = planar.unit(self.tip - self.start[self.last[self.arrows]])
        self.labelled = np.array([i for i, edge in enumerate(edges) if edge.label], int)
        self.label, self.label_half = planar.as_boxes([edge.label for edge in edges if edge.label])

    def fault(self, rule: int, what: str, *edges: int, nodes: tuple[str, ...] = ()) -> Fault:
        ends = [(self.geometry.edges[i].source, self.geometry.edges[i].target) for i in edges]
        text = what.format(*(f"{a}-{b}" for a, b in ends), *nodes)
        return Fault(rule, text, (*nodes, *(name for pair in ends for name in pair)))


def _where(found: Array) -> Iterator[tuple[int, ...]]:
    return zip(*found.nonzero(), strict=True)


def _canvas_and_nodes(m: _Marks) -> Iterator[Fault]:
    for i, j in _where(planar.boxes_overlap(m.node[:, None], m.node_half[:, None], m.node, m.node_half)):
        if i < j:
            yield m.fault(1, "nodes {} and {} overlap", nodes=(m.names[i], m.names[j]))
    corners = (m.node - m.node_half, m.node + m.node_half, m.label - m.label_half, m.label + m.label_half)
    points = np.concatenate([*corners, m.start, m.end]).view(float).reshape(-1, 2)
    if points.min() < 0 or (points > m.geometry.size).any():
        yield Fault(1, "a mark lies outside the canvas")


def _edge_ends(m: _Marks) -> Iterator[Fault]:
    ends, nodes = np.concatenate([m.start[m.first], m.end[m.last]]), np.concatenate([m.source, m.target])
    for (i,) in _where(~planar.boxes_overlap(ends, np.array(2 + 2j), m.node[nodes], m.node_half[nodes])):
        yield m.fault(2, "edge {} does not reach its node", i % len(m.source))


def _edges_through_nodes(m: _Marks) -> Iterator[Fault]:
    hits = planar.segment_hits_box(m.start[:, None], m.end[:, None], m.node, m.node_half + (2 + 2j))
    segments = np.arange(len(m.owner))
    hits[segments, m.source[m.owner]] = hits[segments, m.target[m.owner]] = False
    for segment, node in _where(hits):
        yield m.fault(2, "edge {} passes through node {}", m.owner[segment], nodes=(m.names[node],))


def _labels(m: _Marks) -> Iterator[Fault]:
    centre, half = m.label[:, None], m.label_half[:, None]
    own = m.labelled[:, None] == m.owner
    if ALL_STYLES[m.geometry.style].beside:
        near = planar.segment_hits_box(m.start, m.end, centre, half + BESIDE_WITHIN * (1 + 1j))
    else:
        near = planar.segment_hits_box(m.start, m.end, centre, np.array(2 + 2j))
    for (i,) in _where(~(near & own).any(1)):
        yield m.fault(3, "the label of {} is off its edge", m.labelled[i])
    for i, segment in _where(planar.segment_hits_box(m.start, m.end, centre, half + (1 + 1j)) & ~own):
        yield m.fault(3, "the label of {} touches edge {}", m.labelled[i], m.owner[segment])
    head, head_half = head_boxes(m.tip, m.heading)
    others = np.concatenate([m.label, m.node, head])
    other_halves = np.concatenate([m.label_half, m.node_half, head_half])
    for i, j in _where(planar.boxes_overlap(centre, half, others, other_halves)):
        if i != j:
            kind = "label" if j < len(m.label) else "node" if j < len(others) - len(head) else "arrowhead"
            yield m.fault(3, f"the label of {{}} touches another mark ({kind})", m.labelled[i])


def _edges_apart(m: _Marks) -> Iterator[Fault]:
    shared = planar.length_alongside(m.start[:, None], m.end[:, None], m.start, m.end, TOGETHER_WITHIN)
    if len(m.owner) > len(m.first):
        shared = np.add.reduceat(np.add.reduceat(shared, m.first, 0), m.first, 1)
    for i, j in _where(shared > TOGETHER_FOR):
        if i != j:
            yield m.fault(4, "edges {} and {} run together", i, j)


def _curves_apart(m: _Marks) -> Iterator[Fault]:
    for i, j in sorted(curves.grazing(m.geometry.edges, TOGETHER_WITHIN, SHALLOWEST_DEGREES)):
        yield m.fault(4, "edges {} and {} run together", i, j)


def _arrowheads(m: _Marks) -> Iterator[Fault]:
    # Three discs cover a head: at its base, its middle and its tip.
    spine = m.tip - np.array([[1], [0.5], [0]]) * HEAD_LENGTH * m.heading
    room = np.array([HEAD_HALF_WIDTH + 2, HEAD_HALF_WIDTH / 2 + 2, 3])[:, None, None]
    touched = (planar.distance_to_segment(spine[..., None], m.start, m.end) < room).any(0)
    for i, segment in _where(touched & (m.arrows[:, None] != m.owner)):
        yield m.fault(4, "the arrowhead of {} touches edge {}", m.arrows[i], m.owner[segment])
    target = m.target[m.arrows]
    for (i,) in _where(planar.in_ellipse(spine[0], m.node[target], m.node_half[target])):  # only a very wide node's
        yield m.fault(4, "the arrowhead of {} lies under its node", m.arrows[i])
    for i, j in _where(abs(spine[0][:, None] - spine[0]) < 2 * HEAD_HALF_WIDTH + 1):
        if i < j:
            yield m.fault(4, "the arrowheads of {} and {} touch", m.arrows[i], m.arrows[j])


def _text(m: _Marks) -> Iterator[Fault]:
    if m.geometry.text_height < TEXT_HEIGHT or (2 * m.label_half.imag < TEXT_HEIGHT).any():
        yield Fault(5, f"text is under {TEXT_HEIGHT} pixels high")


def _components_apart(m: _Marks) -> Iterator[Fault]:
    graph = nx.empty_graph(len(m.names))
    graph.add_edges_from(zip(m.source.tolist(), m.target.tolist(), strict=True))
    hulls = []
    for component in map(sorted, nx.connected_components(graph)):
        points = m.node[component].view(float).reshape(-1, 2)
        hulls.append((m.names[component[0]], points.min(0), points.max(0)))
    for (a, a_low, a_high), (b, b_low, b_high) in combinations(hulls, 2):
        if np.maximum(a_low - b_high, b_low - a_high).max() < COMPONENT_GAP:
            yield Fault(1, f"the components of {a} and {b} are not plainly apart")


def faults(geometry: Geometry) -> list[Fault]:
    """Every breach of the rules; none means that the picture is legible.

    Pictures of bare dots ask only which dots hang together, and are too dense to trace edge by edge.
    For them, components must lie apart, in place of rule 4 and of rule 2 within a component.
    """
    marks = _Marks(geometry)
    checks = [_canvas_and_nodes, _text]
    if geometry.edges:
        checks.append(_edge_ends)
    if ALL_STYLES[geometry.style].shape == "dot":
        checks.append(_components_apart)
    elif geometry.edges:
        checks += [_edges_through_nodes, _curves_apart if ALL_STYLES[geometry.style].curved else _edges_apart]
        checks += [_labels] if len(marks.labelled) else []
        checks += [_arrowheads] if len(marks.arrows) else []
    return [fault for check in checks for fault in check(marks)]
