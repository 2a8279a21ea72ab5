"""Small moves that take nodes off edges and off each other, and open narrow angles."""

from collections import defaultdict
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ...core.geometry import HEAD_LENGTH
from . import planar
from .layouts import Keep
from .planar import Array
from .scene import Scene

NODE_GAP = 16
EDGE_GAP = 11
STUB = 13  # the least line that shows on each side of a label
OVERSHOOT = 4  # push this much further than needed, so that moves come to an end


class _Spoke(NamedTuple):
    """The edges between a hub and one partner, as the hub sees them."""

    partner: int
    room: float  # pixels that they need to each side where they arrive
    bend: float  # radians by which the outermost curve leaves the straight line


class _Corner(NamedTuple):
    hub: int
    left: _Spoke
    right: _Spoke


def _corners(scene: Scene) -> list[_Corner]:
    """Each pair of spokes that meet at a node."""
    spokes = defaultdict(list)
    for (a, b), edges in scene.bundles.items():
        bend = 0.55 * (len(edges) - 1) / 2
        for hub, partner in ((a, b), (b, a)):
            has_arrowhead = scene.graph.directed and (len(edges) > 1 or scene.ends[edges[0]][1] == hub)
            spokes[hub].append(_Spoke(partner, 7.5 if has_arrowhead else 5.5, bend))
    return [_Corner(hub, left, right) for hub, around in spokes.items() for left, right in combinations(around, 2)]


class Nudger:
    """Pushes nodes until each has room. It aims above the legibility rules, and promises nothing."""

    def __init__(self, scene: Scene, keep: Keep) -> None:
        self.keep = keep
        bundles = list(scene.bundles.values())
        lead = np.array([edges[0] for edges in bundles], int)
        self.a, self.b = scene.source[lead], scene.target[lead]
        self.label = scene.lane_half[lead]
        self.lanes = np.array([(len(edges) - 1) / 2 for edges in bundles])
        self.curved = bool(self.lanes.any())
        self.dots = scene.look.style.shape == "dot"
        self.line = (2 * STUB + (HEAD_LENGTH if scene.graph.directed else 0)) * (1 + self.lanes)
        count = len(scene.degree)
        self.elsewhere = np.ones((count, len(lead)), bool)
        self.elsewhere[self.a, np.arange(len(lead))] = self.elsewhere[self.b, np.arange(len(lead))] = False
        self.others = ~np.eye(count, dtype=bool)

        corners = [] if self.dots else _corners(scene)
        self.hub = np.array([corner.hub for corner in corners], int)
        self.left = np.array([corner.left.partner for corner in corners], int)
        self.right = np.array([corner.right.partner for corner in corners], int)
        self.corner_room = np.array([corner.left.room + corner.right.room for corner in corners], float)
        self.corner_bend = np.array([corner.left.bend + corner.right.bend for corner in corners], float)

    def settle(self, points: Array, half: Array, steps: int) -> Array:
        apart = half[:, None] + half + NODE_GAP * (1 + 1j)
        angle = self.corner_room / (half.imag[self.hub] + HEAD_LENGTH) + self.corner_bend
        ends = (half[self.a] + self.label, half[self.b] + self.label)
        for _ in range(steps):
            pushes = self._separate(points, apart)
            if len(self.a):
                pushes += self._clear_edges(points, half, ends) + self._open_corners(points, angle)
            if not pushes:
                break
            nodes, moves = (np.concatenate(column) for column in zip(*pushes, strict=True))
            total = np.zeros(len(points), complex)
            np.add.at(total, nodes, moves)
            crowd = np.maximum(np.bincount(nodes, minlength=len(points)), 1)
            points = self.keep(points + total / np.sqrt(crowd), points)
        return points

    def _separate(self, points: Array, apart: Array) -> list[tuple[Array, Array]]:
        offset = points[:, None] - points
        i, j = ((abs(offset.real) < apart.real) & (abs(offset.imag) < apart.imag) & self.others).nonzero()
        if not len(i):
            return []
        offset = offset[i, j] + 0.01 * (i - j)  # nodes on one spot need a direction to part in
        away = planar.unit(offset)
        return [(i, away * (planar.box_exit(apart[i, j], away) - abs(offset) + OVERSHOOT) / 2)]

    def _clear_edges(self, points: Array, half: Array, ends: tuple[Array, Array]) -> list[tuple[Array, Array]]:
        pushes = []
        span = points[self.b] - points[self.a]
        length = abs(span) + planar.TINY
        along = span / length
        lack = planar.box_exit(ends[0], along) + planar.box_exit(ends[1], along) + self.line - length
        (short,) = (lack > 0).nonzero()
        if len(short):
            move = along[short] * (lack[short] + OVERSHOOT) / 2
            pushes += [(self.a[short], -move), (self.b[short], move)]

        local = (points[:, None] - points[self.a]) * along.conj()
        room = planar.extent(half[:, None], along * 1j) + (2 if self.dots else EDGE_GAP)
        if self.curved:
            room += self.lanes * 1.3 * lane_width(self.label, along, length)
        lack = room - abs(local.imag)
        node, edge = ((lack > 0) & (local.real > 0) & (local.real < length) & self.elsewhere).nonzero()
        if len(node):
            spot = local[node, edge]
            move = 1j * along[edge] * np.copysign(lack[node, edge] + OVERSHOOT, spot.imag) * 0.6
            share = spot.real / length[edge]
            pushes += [(node, move), (self.a[edge], move * (share - 1)), (self.b[edge], -move * share)]
        return pushes

    def _open_corners(self, points: Array, angle: Array) -> list[tuple[Array, Array]]:
        hub = points[self.hub]
        left, right = points[self.left] - hub, points[self.right] - hub
        between = np.angle(right * left.conj())
        (narrow,) = (abs(between) < angle).nonzero()
        if not len(narrow):
            return []
        turn = 0.5j * np.copysign(angle[narrow] - abs(between[narrow]) + 0.03, between[narrow])
        return [(self.left[narrow], -turn * left[narrow]), (self.right[narrow], turn * right[narrow])]


def lane_width(label_half: Array, along: Array, length: Array) -> Array:
    """How far apart the middles of neighbouring curves in one bundle are."""
    return np.maximum(np.maximum(2 * planar.extent(label_half, along * 1j) + 8, 36), 0.11 * length)
