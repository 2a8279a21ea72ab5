"""From node positions to geometry: lines, curves, and a clear spot for each label."""

import numpy as np

from ...core.geometry import EdgeMark, Geometry, NodeMark
from . import planar
from .legibility import head_boxes
from .nudge import lane_width
from .planar import Array
from .scene import Scene

MARGIN = 16
CANVAS_STEP = 28  # the patch size of several vision encoders, which then need not resample
WIDEST = 2  # a thin canvas is padded to this ratio, as many models squeeze pictures into squares
CURVE = np.linspace(0, 1, 9)
LABEL_GAP = 4  # to other edges
BOX_GAP = 5  # to nodes, arrowheads and labels


def _stops(count: int) -> Array:
    """Where along its edge a label may sit, the middle first."""
    return np.array(sorted(np.linspace(0.06, 0.94, count), key=lambda stop: round(abs(stop - 0.5), 6)))


COARSE, FINE = _stops(11), _stops(121)


def _bezier(start: Array, control: Array, end: Array, t: Array) -> Array:
    return start + 2 * t * (control - start) + t * t * (start - 2 * control + end)


class Routes:
    """Each edge as a quadratic curve, most of them straight, from one node's rim to another's."""

    def __init__(self, scene: Scene, points: Array, half: Array) -> None:
        self.scene, self.points, self.half = scene, points.round(), half
        a, b = self.points[scene.source], self.points[scene.target]
        self.curved = scene.lane != 0
        bend = (a + b) / 2
        if self.curved.any():
            along = planar.unit(b - a)
            bend = bend + 2j * along * scene.lane * lane_width(scene.lane_half, along, abs(b - a))
        rim = planar.box_exit if scene.look.style.shape == "box" else planar.ellipse_exit
        leaving, arriving = planar.unit(bend - a), planar.unit(bend - b)
        self.start = a + leaving * rim(half[scene.source], leaving)
        self.end = b + arriving * rim(half[scene.target], arriving)
        self.control = np.where(self.curved, bend, (self.start + self.end) / 2)
        self.heading = -arriving
        self.curves = self._at(CURVE)

    def _at(self, t: Array, edges: Array | slice = slice(None)) -> Array:
        return _bezier(self.start[edges, None], self.control[edges, None], self.end[edges, None], t)

    def _spots(self, edges: Array, stops: Array) -> Array:
        """The centres that the labels of ``edges`` could have, best first."""
        spots = self._at(stops, edges)
        if self.scene.look.style.beside:
            side = 1j * planar.unit(spots - self._at(stops - 0.01, edges))
            side *= planar.extent(self.scene.label_half[edges, None], side) + 1
            spots = np.stack([spots + side, spots - side], axis=2).reshape(len(spots), -1)
        return spots.round()

    def _clear(self, edges: Array, spots: Array) -> Array:
        """Which spots are clear of other edges, of nodes and of arrowheads."""
        (straight,), (curved,) = (~self.curved).nonzero(), self.curved.nonzero()
        start = np.concatenate([self.start[straight], self.curves[curved, :-1].ravel()])
        end = np.concatenate([self.end[straight], self.curves[curved, 1:].ravel()])
        owner = np.concatenate([straight, curved.repeat(len(CURVE) - 1)])
        boxes, halves = self.points, self.half + 3 * (1 + 1j)
        if self.scene.graph.directed:
            heads, head_halves = head_boxes(self.end, self.heading)
            boxes, halves = np.concatenate([boxes, heads]), np.concatenate([halves, head_halves])
        # Beside its edge, a label must be much nearer to that one than to any other.
        gap = 3 * LABEL_GAP if self.scene.look.style.beside else LABEL_GAP
        centre, half = spots[..., None], self.scene.label_half[edges, None, None]
        crossed = planar.segment_hits_box(start, end, centre, half + gap * (1 + 1j))
        crossed &= edges[:, None, None] != owner
        covered = planar.boxes_overlap(centre, half + BOX_GAP * (1 + 1j), boxes, halves)
        return np.logical_not(crossed.any(2) | covered.any(2))

    def place_labels(self) -> tuple[Array, list[int]]:
        """Label centres, placed hardest edge first, or else the first edge that finds no spot."""
        halves = self.scene.label_half
        centres = self.curves[:, len(CURVE) // 2].round()
        if not halves.any():
            return centres, []
        edges = np.arange(len(halves))
        spots = self._spots(edges, COARSE)
        clear = self._clear(edges, spots)
        reach = halves[:, None] + BOX_GAP * (1 + 1j)
        placed: list[int] = []
        for edge in clear.sum(1).argsort(kind="stable").tolist():
            options, free = spots[edge], clear[edge]
            if not free.any():
                options = self._spots(edges[[edge]], FINE)[0]
                free = self._clear(edges[[edge]], options[None])[0]
                free &= ~planar.boxes_overlap(options, reach[edge], centres[placed, None], halves[placed, None]).any(0)
            if not free.any():
                return centres, [edge]
            centres[edge] = options[free.argmax()]
            clear &= ~planar.boxes_overlap(spots, reach, centres[edge], halves[edge])
            placed.append(edge)
        return centres, []

    def geometry(self, labels: Array) -> Geometry:
        """Everything, centred on a canvas that just holds it."""
        scene, look = self.scene, self.scene.look
        centres, halves = np.concatenate([self.points, labels]), np.concatenate([self.half, scene.label_half])
        corners = np.stack([centres - halves, centres + halves], axis=1)
        marks = np.concatenate([corners.ravel(), self.curves.ravel()]).view(float).reshape(-1, 2)
        low, high = marks.min(0), marks.max(0)
        size = high - low + 2 * MARGIN
        size = np.ceil(np.maximum(size, max(size.max() / WIDEST, 8 * CANVAS_STEP)) / CANVAS_STEP) * CANVAS_STEP
        shift = complex(*((size - high - low) / 2).round())
        boxes = list(map(tuple, (corners + shift).view(float).astype(int).tolist()))
        lines = (self.curves + shift).view(float).round(1).reshape(-1, len(CURVE), 2)
        straight = lines[:, :: len(CURVE) - 1].tolist()
        nodes = {
            name: NodeMark(boxes[i], scene.node_texts[i], look.node_colours.get(name))
            for i, name in enumerate(scene.graph.nodes)
        }
        edges = tuple(
            EdgeMark(
                a,
                b,
                lines[i].tolist() if self.curved[i] else straight[i],
                scene.graph.directed,
                boxes[len(nodes) + i] if scene.edge_texts[i] else None,
                scene.edge_texts[i],
                look.edge_colours[i] if look.edge_colours else None,
            )
            for i, (a, _, b) in enumerate(scene.graph.edges)
        )
        return Geometry((int(size[0]), int(size[1])), look.style.name, nodes, edges)
