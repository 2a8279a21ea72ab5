"""Drawing in which the layout says nothing of the edges: any two nodes could be joined, and lines are bent to fit."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.random import Generator

from .planar import Array, distance_to_segment

MARGIN = 4  # between any mark and the picture's edge
CROSSING_DEGREES = 24  # at which two lines may meet
_PLACES, _BENDS = 96, 16  # candidates that are tried at once, for a node and for a line
_STEP = 6  # pixels between the points of a curve, at most
_NEAR = 9  # two lines are near each other if any of those points are


def _is_clear(centres: Array, candidates: Array, clearance: float) -> Array:
    """Which candidates would leave every straight line between two nodes clear of all the others."""
    first, second = np.array(list(combinations(centres, 2)) or np.empty((0, 2)), complex).T
    new = candidates[:, None]
    distances = [distance_to_segment(new, first, second), distance_to_segment(first, second, new)]
    distances.append(distance_to_segment(second, first, new))
    return np.asarray(np.concatenate(distances, 1).min(1, initial=np.inf) >= clearance)


def open_layout(count: int, side: int, radius: int, rng: Generator) -> Array:
    """Whole-pixel centres, well apart, of which any two can be joined by a straight line that touches no other."""
    apart, edge = max(3.3 * radius, 0.2 * side), radius + MARGIN
    clearance = (radius + 2) * 2**0.5  # the legibility rules take a node as its box
    centres = np.empty(0, complex)
    while len(centres) < count:
        x, y = rng.integers(edge, side - edge + 1, (2, _PLACES))
        candidates = x + 1j * y
        candidates = candidates[(abs(candidates[:, None] - centres) >= apart).all(1)]
        candidates = candidates[_is_clear(centres, candidates, clearance)]
        centres = np.append(centres, candidates[0]) if len(candidates) else centres[:0]
    return centres


def _curves(start: complex, end: complex, bend: float, rng: Generator) -> Array:
    """Arcs and S-shapes from one centre to another, the later ones ever straighter."""
    along = np.linspace(0, 1, int(abs(end - start) * (1 + 2 * bend) / _STEP) + 2)
    reach = bend * np.linspace(1, 0, _BENDS) ** 0.5
    arc, wave = rng.uniform(-1, 1, (2, _BENDS, 1)) * reach[:, None]
    aside = arc * np.sin(np.pi * along) + wave / 2 * np.sin(2 * np.pi * along)
    return np.asarray(start + (end - start) * (along + 1j * aside))


def _grazes(line: Array, points: Array, headings: Array) -> bool:
    """Whether a line comes near any of the other lines' points at a shallow angle to its heading."""
    from scipy.spatial import KDTree  # slow to import

    own, others = (KDTree(each.view(float).reshape(-1, 2), balanced_tree=False) for each in (line, points))
    near = own.sparse_distance_matrix(others, _NEAR, output_type="ndarray")
    angles = np.angle(np.gradient(line)[near["i"]] / headings[near["j"]])
    return bool((abs(np.sin(angles)) < np.sin(np.radians(CROSSING_DEGREES))).any())


def _rim_to_rim(curve: Array, radius: int) -> Array:
    inner = curve[(abs(curve - curve[0]) > radius + 1) & (abs(curve - curve[-1]) > radius + 1)]
    first, last = (
        centre + (radius - 1) * (near - centre) / abs(near - centre)
        for centre, near in ((curve[0], inner[0]), (curve[-1], inner[-1]))
    )
    return np.concatenate([[first], inner, [last]])


def lines_between(
    centres: Array, pairs: Sequence[tuple[int, int]], side: int, radius: int, bend: float, rng: Generator
) -> list[Array] | None:
    """The points of a legible line for each pair of nodes, from rim to rim; None if one has no room."""
    if not bend:
        return [_rim_to_rim(np.linspace(centres[a], centres[b], 3), radius)[[0, -1]] for a, b in pairs]
    lines: list[Array] = []
    points = headings = np.empty(0, complex)  # of the lines so far
    for a, b in pairs:
        curves = _curves(centres[a], centres[b], bend, rng)
        offsets = curves[..., None] - np.delete(centres, [a, b])
        is_off_nodes = (np.maximum(abs(offsets.real), abs(offsets.imag)) > radius + 2 + _STEP / 2).all((1, 2))
        is_inside = (abs(curves.view(float) - side / 2) <= side / 2 - MARGIN).all(1)
        fitting = (_rim_to_rim(curve, radius) for curve in curves[is_off_nodes & is_inside])
        if (line := next((line for line in fitting if not _grazes(line, points, headings)), None)) is None:
            return None
        lines.append(line)
        points, headings = np.append(points, line), np.append(headings, np.gradient(line))
    return lines
