"""Measuring long curved edges, which have too many segments to compare each with each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...core.geometry import EdgeMark
from . import planar
from .planar import Array


class Segments(NamedTuple):
    start: Array
    end: Array
    owner: Array  # the index of each one's edge

    @classmethod
    def of(cls, lines: Sequence[Array]) -> "Segments":
        owner = np.arange(len(lines)).repeat([len(line) - 1 for line in lines])
        return cls(np.concatenate([line[:-1] for line in lines]), np.concatenate([line[1:] for line in lines]), owner)

    def pairs_within(self, reach: float) -> tuple[Array, Array]:
        """The pairs of segments, of different edges, whose middles are at most ``reach`` apart."""
        from scipy.spatial import KDTree  # slow to import, and scoring does not need it

        middles = (self.start + self.end) / 2
        first, second = (
            KDTree(np.column_stack([middles.real, middles.imag])).query_pairs(reach, output_type="ndarray").T
        )
        differ = self.owner[first] != self.owner[second]
        return first[differ], second[differ]


def evenly(points: Array, step: float) -> Array:
    """A line through the same points, cut into equal pieces of at most about ``step`` pixels."""
    along = np.concatenate([[0], abs(np.diff(points)).cumsum()])
    return np.interp(np.linspace(0, along[-1], int(along[-1] / step) + 2), along, points)


def crossings(edges: Sequence[EdgeMark]) -> int:
    """How many times one edge crosses another."""
    segments = Segments.of([planar.as_points(edge.points) for edge in edges])
    first, second = segments.pairs_within(float(abs(segments.end - segments.start).max()))

    def straddles(one: Array, other: Array) -> Array:
        heading = (segments.end[other] - segments.start[other]).conj()
        sides = [((ends[one] - segments.start[other]) * heading).imag > 0 for ends in (segments.start, segments.end)]
        return sides[0] != sides[1]

    return int((straddles(first, second) & straddles(second, first)).sum())


def grazing(edges: Sequence[EdgeMark], within: float, degrees: float) -> set[tuple[int, int]]:
    """The pairs of edges that come ``within`` so many pixels of each other at under so many ``degrees``."""
    segments = Segments.of([evenly(planar.as_points(edge.points), 2) for edge in edges])
    first, second = segments.pairs_within(within)
    heading = planar.unit(segments.end - segments.start)
    shallow = abs((heading[first] * heading[second].conj()).imag) < np.sin(np.radians(degrees))
    return set(zip(segments.owner[first[shallow]].tolist(), segments.owner[second[shallow]].tolist(), strict=True))
