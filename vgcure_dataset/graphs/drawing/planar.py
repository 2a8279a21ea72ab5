"""Plane geometry on arrays that broadcast.

A point is a complex number. A box is its centre and its half size, ``half_width + half_height * 1j``.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
TINY = 1e-9


def as_points(pairs: Sequence[Sequence[float]]) -> Array:
    return np.array(pairs, float).reshape(-1, 2).view(complex)[:, 0]


def as_boxes(corners: Sequence[Sequence[float]]) -> tuple[Array, Array]:
    """The centres and half sizes of ``(left, top, right, bottom)`` boxes."""
    low, high = np.array(corners, float).reshape(-1, 4).view(complex).T
    return (low + high) / 2, (high - low) / 2


def unit(vector: Array) -> Array:
    return vector / (abs(vector) + TINY)


def boxes_overlap(centre: Array, half: Array, other_centre: Array, other_half: Array) -> Array:
    return (abs(centre.real - other_centre.real) < half.real + other_half.real) & (
        abs(centre.imag - other_centre.imag) < half.imag + other_half.imag
    )


def segment_hits_box(start: Array, end: Array, centre: Array, half: Array) -> Array:
    """The separating-axis test: the two axes of the box, and the normal of the segment."""
    middle, reach = (start + end) / 2, (end - start) / 2
    x, y = centre.real - middle.real, centre.imag - middle.imag
    width, height = abs(reach.real), abs(reach.imag)
    return (
        (abs(x * reach.imag - y * reach.real) <= half.real * height + half.imag * width)
        & (abs(x) <= half.real + width)
        & (abs(y) <= half.imag + height)
    )


def distance_to_segment(point: Array, start: Array, end: Array) -> Array:
    span, offset = end - start, point - start
    along = (offset * (span.conj() / (abs(span) ** 2 + TINY))).real
    return abs(offset - np.minimum(np.maximum(along, 0), 1) * span)


def length_alongside(start: Array, end: Array, other_start: Array, other_end: Array, within: float) -> Array:
    """The length of each segment that lies in the strip ``within`` either side of the other."""
    turn = unit(other_end - other_start).conj()
    first, step = (start - other_start) * turn, (end - start) * turn + complex(TINY, TINY)
    x0, x1 = -first.real / step.real, (abs(other_end - other_start) - first.real) / step.real
    y0, y1 = (-within - first.imag) / step.imag, (within - first.imag) / step.imag
    enter = np.maximum(np.maximum(np.minimum(x0, x1), np.minimum(y0, y1)), 0)
    leave = np.minimum(np.minimum(np.maximum(x0, x1), np.maximum(y0, y1)), 1)
    return np.maximum(leave - enter, 0) * abs(end - start)


def extent(half: Array, direction: Array) -> Array:
    """How far a box's shadow reaches from its centre along a unit direction."""
    return half.real * abs(direction.real) + half.imag * abs(direction.imag)


def box_exit(half: Array, direction: Array) -> Array:
    """How far a ray from a box's centre travels before it leaves."""
    return 1 / np.maximum(abs(direction.real) / half.real, abs(direction.imag) / half.imag + TINY)


def ellipse_exit(half: Array, direction: Array) -> Array:
    """The same for the ellipse inside the box."""
    return 1 / (np.hypot(direction.real / half.real, direction.imag / half.imag) + TINY)


def in_ellipse(point: Array, centre: Array, half: Array) -> Array:
    offset = point - centre
    return np.hypot(offset.real / half.real, offset.imag / half.imag) < 1
