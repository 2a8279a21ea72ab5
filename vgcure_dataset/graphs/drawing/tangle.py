"""Drawing by geometry first: scatter the nodes, then add whichever curved edges can be drawn legibly.

Random splines are tried in batches against a raster of the directions that each pixel still allows.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ...core.geometry import EdgeMark, Geometry, NodeMark
from .curves import evenly
from .planar import Array
from .styles import TANGLED

SIDE = 1120
MARGIN = 12  # between any mark and the picture's edge
RADIUS = 26  # of a node
NODE_CLEARANCE = 8  # between a node and a line that does not end at it
TIGHTEST_TURN = 36  # a radius
NEAR = 4.5  # lines come this close only at an angle of...
CROSSING_DEGREES = 22
CLEAR_END = 10  # of a line, which nothing may come near
MOST_DEGREE = 7
STORED_STEP = 8

_BATCH = 1500
_MOST_BATCHES = 400  # for one edge
_SHORTLIST = 12  # legible curves that an edge is chosen from
_ROUGH, _FINER, _FINEST = 24, 96, 768  # samples of a curve
_GLANCES = (slice(1, None, 3), slice(2, None, 3))  # some of the rough samples
_DIRECTIONS = 64  # one bit each
_EVERY_DIRECTION = np.uint64(2**_DIRECTIONS - 1)
_NO_NODE, _OFF_THE_PICTURE = -1, -2


class Route(NamedTuple):
    source: int
    target: int
    points: Array  # from rim to rim, about a pixel apart


@cache
def _spline(samples: int) -> Array:
    """The weight of each of four points, at each sample of the natural spline through them."""
    from scipy.interpolate import CubicSpline  # slow to import, and scoring does not need it

    weights = CubicSpline(np.arange(4), np.eye(4), bc_type="natural")(np.linspace(0, 3, samples))
    return np.ascontiguousarray(weights.T, complex)


def _through(controls: Array, weights: Array) -> Array:
    """Points of the spline through each four ``controls``, at the samples whose ``weights`` are given."""
    # Not a matrix product, whose rounding depends on the number of threads.
    curves = controls[:, 0, None] * weights[0]
    for i in range(1, 4):
        curves += controls[:, i, None] * weights[i]
    return curves


def _pixels(points: Array) -> Array:
    """Each point's place in a flattened raster."""
    x_and_y = points.view(float).clip(0, SIDE - 1).astype(int)
    return x_and_y[..., 1::2] * SIDE + x_and_y[..., ::2]


@cache
def _disc(radius: float) -> Array:
    """The offsets of a disc's pixels, in a flattened raster."""
    y, x = np.mgrid[-int(radius) : int(radius) + 1, -int(radius) : int(radius) + 1]
    return (y * SIDE + x)[np.hypot(x, y) <= radius]


def _direction(points: Array) -> Array:
    return (np.angle(np.gradient(points, axis=-1)) * _DIRECTIONS / np.pi).round().astype(int) % _DIRECTIONS


def _too_like_each_direction() -> Array:
    reach = round(CROSSING_DEGREES * _DIRECTIONS / 180)
    bits = [sum(1 << (own + turn) % _DIRECTIONS for turn in range(-reach, reach + 1)) for own in range(_DIRECTIONS)]
    return np.array(bits, np.uint64)


def _scattered(count: int, rng: Generator) -> Array:
    """Whole-pixel centres, well apart."""
    apart, edge = 0.6 * SIDE / np.sqrt(count + 2), MARGIN + RADIUS + 10
    centres = np.empty(0, complex)
    while len(centres) < count:
        centre = complex(*rng.integers(edge, SIDE - edge, 2))
        if (abs(centres - centre) >= apart).all():
            centres = np.append(centres, centre)
    return centres


def _bends_gently(curves: Array) -> Array:
    steps = np.diff(curves, axis=-1)
    turns = abs(np.angle(steps[..., 1:] * steps[..., :-1].conj()))
    is_gentle: Array = turns * TIGHTEST_TURN < abs(steps[..., 1:] + steps[..., :-1]) / 2
    return np.asarray(is_gentle.all(-1))


def _meets_itself(points: Array) -> bool:
    coarse = points[::STORED_STEP]
    close = abs(coarse[:, None] - coarse) < 15
    return bool(np.triu(close, 4).any())


class Tangle:
    """A picture in the making."""

    def __init__(self, nodes: int, rng: Generator, batch: int) -> None:
        self.rng, self.centres, self._batch = rng, _scattered(nodes, rng), batch
        self.routes: list[Route] = []
        self.joined = np.eye(nodes, dtype=bool)
        self.crossings = 0  # as counted on the raster, so roughly
        self._barred = np.zeros(SIDE * SIDE, np.uint64)
        self._line_at = np.zeros(SIDE * SIDE, np.int16)  # 0, or a route's number from 1
        self._node_at = self._node_zones()
        self._too_like = _too_like_each_direction()

    def _node_zones(self) -> Array:
        zones = np.full((SIDE, SIDE), _OFF_THE_PICTURE, np.int8)
        zones[MARGIN:-MARGIN, MARGIN:-MARGIN] = _NO_NODE
        box = RADIUS + 4  # the legibility rules take a node as its box
        for node, centre in enumerate(self.centres):
            x, y = int(centre.real), int(centre.imag)
            zones.ravel()[y * SIDE + x + _disc(RADIUS + NODE_CLEARANCE)] = node
            zones[y - box : y + box, x - box : x + box] = node
        return zones.ravel()

    def _candidates(self, length: float) -> tuple[Array, Array]:
        """Pairs of nodes, favouring those with few edges, and four points for a spline of about ``length``."""
        degrees = self.joined.sum(1) - 1
        wanted = np.where(degrees < MOST_DEGREE, (1.0 + degrees) ** -2, 0)
        chances = np.outer(wanted, wanted) * ~self.joined
        pairs = self.rng.choice(chances.size, self._batch, p=(chances / chances.sum()).ravel())
        ends = np.column_stack(np.divmod(pairs, len(wanted)))
        start, end = self.centres[ends.T]
        swing = (
            length
            / 2
            * np.sqrt(self.rng.random((2, self._batch)))
            * np.exp(2j * np.pi * self.rng.random((2, self._batch)))
        )
        controls = np.column_stack([start, (2 * start + end) / 3 + swing[0], (start + 2 * end) / 3 + swing[1], end])
        fits = abs(abs(np.diff(controls)).sum(1) / length - 1) < 0.3
        return ends[fits], controls[fits]

    def _keeps_off_other_nodes(self, ends: Array, controls: Array, samples: int, chosen: slice) -> Array:
        """Which curves do so at the ``chosen`` ones of so many samples."""
        node = self._node_at[_pixels(_through(controls, _spline(samples)[:, chosen]))]
        own = ends[:, (np.arange(samples)[chosen] >= samples // 2).astype(int)]
        return np.asarray(((node == _NO_NODE) | (node == own)).all(1))

    def _crosses_clearly(self, curves: Array) -> Array:
        """Which curves meet other lines only at a clear angle."""
        bits = np.uint64(1) << _direction(curves).astype(np.uint64)
        return np.asarray(~(self._barred[_pixels(curves)] & bits).any(1))

    def _legible(self, ends: Array, controls: Array, samples: int) -> tuple[Array, Array]:
        """Those curves that break no rule at so many samples."""
        kept = self._keeps_off_other_nodes(ends, controls, samples, slice(None))
        curves = _through(controls[kept], _spline(samples))
        kept[kept] = _bends_gently(curves) & self._crosses_clearly(curves)
        return ends[kept], controls[kept]

    def _route(self, ends: Array, curve: Array) -> Route | None:
        """A curve from rim to rim, unless it comes back to its node or to itself, or has another line at an end."""
        points = evenly(curve, 1)
        clear = (abs(points - curve[0]) > RADIUS - 1) & (abs(points - curve[-1]) > RADIUS - 1)
        points = points[clear]
        middle = points[2 * CLEAR_END : -2 * CLEAR_END]
        comes_back = (self._node_at[_pixels(middle)] != _NO_NODE).any()
        is_crowded = self._barred[_pixels(np.concatenate([points[:CLEAR_END], points[-CLEAR_END:]]))].any()
        return None if comes_back or is_crowded or _meets_itself(points) else Route(int(ends[0]), int(ends[1]), points)

    def _legible_curves(self, length: float) -> Iterator[tuple[Array, Array]]:
        """The ends and points of each legible curve in a batch. Most fail at a glance, so the cheap tests go first."""
        ends, controls = self._candidates(length)
        for glance in _GLANCES:
            kept = self._keeps_off_other_nodes(ends, controls, _ROUGH, glance)
            ends, controls = ends[kept], controls[kept]
        ends, controls = self._legible(ends, controls, _ROUGH)
        for start in range(0, len(ends), _SHORTLIST):
            few = slice(start, start + _SHORTLIST)
            few_ends, few_controls = self._legible(ends[few], controls[few], _FINER)
            if len(few_ends):
                few_ends, few_controls = self._legible(few_ends, few_controls, _FINEST)
                yield from zip(few_ends, _through(few_controls, _spline(_FINEST)), strict=True)

    def _legible_routes(self, length: float) -> list[Route]:
        shortlist = islice(self._legible_curves(length), _SHORTLIST)
        return [route for ends, curve in shortlist if (route := self._route(ends, curve))]

    def _crossings_of(self, route: Route) -> int:
        met = self._line_at[_pixels(route.points)]
        return int(((met[1:] != met[:-1]) & (met[1:] > 0)).sum())

    def _add(self, route: Route) -> None:
        self.routes.append(route)
        self.joined[route.source, route.target] = self.joined[route.target, route.source] = True
        self.crossings += self._crossings_of(route)
        pixels = _pixels(route.points)
        barred = self._too_like[_direction(route.points)]
        barred[:CLEAR_END] = barred[-CLEAR_END:] = _EVERY_DIRECTION
        for offset in _disc(NEAR + 0.5):
            self._barred[pixels + offset] |= barred
        self._line_at[pixels] = self._line_at[pixels + 1] = len(self.routes)

    def add_edge(self, length: float, crossings: float, most_batches: int) -> bool:
        """Add a line of about ``length``, with as near to so many ``crossings`` as is found; False if none fits."""
        for shortening in np.linspace(1, 0.6, most_batches):
            if routes := self._legible_routes(length * shortening):
                self._add(min(routes, key=lambda route: abs(self._crossings_of(route) - crossings)))
                return True
        return False

    def geometry(self, names: Sequence[str]) -> Geometry:
        def box(centre: complex) -> tuple[int, int, int, int]:
            x, y = int(centre.real), int(centre.imag)
            return x - RADIUS, y - RADIUS, x + RADIUS, y + RADIUS

        def mark(route: Route) -> EdgeMark:
            points = [
                (round(point.real, 1), round(point.imag, 1)) for point in evenly(route.points, STORED_STEP).tolist()
            ]
            return EdgeMark(names[route.source], names[route.target], points, False, None, "")

        nodes = {name: NodeMark(box(centre), name) for name, centre in zip(names, self.centres, strict=True)}
        return Geometry((SIDE, SIDE), TANGLED.name, nodes, tuple(map(mark, self.routes)))


def tangled(
    names: Sequence[str],
    edges: int,
    crossings: int,
    rng: Generator,
    batch: int = _BATCH,
    most_batches: int = _MOST_BATCHES,
) -> Geometry | None:
    """A picture of some graph on these nodes, with about so many crossings; None if it has no room for every edge.

    A smaller ``batch`` of curves to try at once, and fewer batches for an edge, are quicker while there is room.
    """
    tangle = Tangle(len(names), rng, batch)
    # Lines of total length L, strewn over an area A, cross about L * L / (pi * A) times.
    usual_length = max(420.0, np.sqrt(np.pi * crossings) * 0.85 * SIDE / edges)
    for drawn in range(edges):
        # Long lines get harder to fit as the picture fills, so the early ones take more than their share.
        due_before, due_after = (crossings * (count / edges) ** 1.6 for count in (drawn, drawn + 1))
        lag = (due_before + 10) / (tangle.crossings + 10)
        if not tangle.add_edge(usual_length * min(1.5, max(0.75, lag**3)), due_after - tangle.crossings, most_batches):
            return None
    return tangle.geometry(names)
