"""A tracer of lines. From a PNG alone it finds the nodes, and follows each line from both of its ends.

It knows only what the prompt tells a model: nodes are circles with a name inside, and lines are smooth. It shares no
code with the painter. Points are complex numbers, x + yi.
"""

import io
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage
from scipy.spatial import KDTree

Array = NDArray[Any]

INK = 0.4  # of full darkness
STEP = 4  # pixels that a tracker advances at a time
LOOK_AHEAD = (18, 26, 12, 34)  # pixels; each is tried in turn, on the lines that are not yet read from both ends
LONGEST_LINE = 3000
TOGETHER_WITHIN, TOGETHER_DEGREES = 3.0, 10
OF_A_LINE = 2.5  # ink within so many pixels of a trace belongs to it

_FINE = 4  # samples a pixel in the raster that trackers look at
_BORDER = 40  # blank pixels round it
_OUTLINE = 5  # from the inside of a node's outline to clear of it


class Disc(NamedTuple):
    centre: complex
    radius: float  # to just outside its outline


class Seen(NamedTuple):
    """What a picture shows. Each edge is two indexes of ``nodes``, the lower first."""

    nodes: list[complex]
    edges: list[tuple[int, int]]
    doubts: list[str]  # whatever could not be read in just one way


class End(NamedTuple):
    node: int
    direction: complex  # in which a line leaves it


class Trace(NamedTuple):
    start: int  # a node
    points: Array
    end: int | None  # a node, or None if the ink ran out


class Darkness:
    """A picture's ink, from 0 to 1, at any point."""

    def __init__(self, png: bytes) -> None:
        grey = Image.open(io.BytesIO(png)).convert("L")
        self.pixels = 1 - np.asarray(grey, np.float32) / 255
        self._fine = _enlarged(np.pad(255 - np.asarray(grey), _BORDER))

    def at(self, points: Array) -> Array:
        x_and_y = np.ascontiguousarray(points).view(points.real.dtype)
        fine = ((x_and_y + _BORDER) * _FINE).astype(np.int32)
        return self._fine.take(fine[..., 1::2] * self._fine.shape[1] + fine[..., ::2], mode="clip") / np.float32(255)


def _blended(first: Array, second: Array) -> Array:
    """The ``_FINE`` samples between two pixels' centres, along a new first axis. Halves are rounded down."""
    eighths = np.arange(1, 2 * _FINE, 2, dtype=np.uint16).reshape(-1, *[1] * first.ndim)
    return (first * (2 * _FINE - eighths) + second * eighths + _FINE - 1) // (2 * _FINE)


def _enlarged(ink: Array) -> Array:
    """A bilinear enlargement. Most of a picture is blank, so only the cells with ink at a corner are worked out."""
    height, width = ink.shape
    y, x = (ink[:-1, :-1] | ink[:-1, 1:] | ink[1:, :-1] | ink[1:, 1:]).nonzero()
    above, below = (_blended(ink[row, x], ink[row, x + 1]) for row in (y, y + 1))
    fine = np.zeros((height * _FINE, width * _FINE), np.uint8)
    cells = fine[_FINE // 2 : -_FINE // 2, _FINE // 2 : -_FINE // 2].reshape(height - 1, _FINE, width - 1, _FINE)
    cells[y, :, x, :] = _blended(above, below).transpose(2, 0, 1)
    return fine


def _place(point: complex) -> str:
    return f"({point.real:.0f}, {point.imag:.0f})"


def find_nodes(darkness: Darkness) -> list[Disc]:
    """The blank regions that are round and have writing in them."""
    regions, _ = ndimage.label(darkness.pixels < INK)
    found = []
    for number, (rows, columns) in enumerate(ndimage.find_objects(regions), 1):
        height, width = rows.stop - rows.start, columns.stop - columns.start
        if abs(height - width) > 2 or not 20 <= width <= 120:
            continue
        blank = regions[rows, columns] == number
        filled = ndimage.binary_fill_holes(blank)
        y, x = np.ogrid[:height, :width]
        disc = np.hypot(x + 0.5 - width / 2, y + 0.5 - height / 2) < width / 2
        if (filled != disc).mean() < 0.05 and filled.sum() > blank.sum():
            centre = complex(columns.start + width / 2, rows.start + height / 2)
            found.append(Disc(centre, width / 2 + _OUTLINE))
    return found


def line_ends(darkness: Darkness, node: Disc) -> Array:
    """The direction from a node's centre of each line that leaves it."""
    around = np.exp(2j * np.pi * np.arange(720) / 720)
    inked = darkness.at(node.centre + node.radius * around) > INK
    first_blank = int(inked.argmin())
    runs, count = ndimage.label(np.roll(inked, -first_blank))
    sums = np.array([np.roll(around, -first_blank)[runs == run].sum() for run in range(1, count + 1)], complex)
    return sums / abs(sums)


class Moves(NamedTuple):
    """The small corrections that a tracker may make in one step."""

    shift: Array  # sideways, in pixels
    turn: Array  # in radians
    bend: Array  # the change in its curvature
    cost: Array
    ahead: Array  # for each, how far it moves the points ahead

    @classmethod
    def every(cls, distances: Array) -> "Moves":
        shift, turn, bend = np.array(list(product((-1, 0, 1), range(-2, 3), range(-2, 3))), float).T
        cost = 0.010 * shift**2 + 0.004 * turn**2 + 0.003 * bend**2
        shift, turn, bend = 0.35 * shift, 0.03 * turn, 0.0035 * bend
        sideways = shift[:, None] + turn[:, None] * distances + bend[:, None] * distances**2 / 2
        return cls(shift, turn, bend, cost, 1j * sideways.astype(np.float32))


def _arc(curvature: Array, lengths: Array) -> tuple[Array, Array]:
    """The points of arcs that set off from 0 along the x axis, and their headings there."""
    half_turn = np.exp(0.5j * curvature[:, None] * lengths)
    return lengths * np.sinc(curvature[:, None] * lengths / (2 * np.pi)) * half_turn, half_turn**2


def _setting_off(darkness: Darkness, place: Array, outward: Array, distances: Array) -> tuple[Array, Array]:
    """The heading and curvature of each line where it leaves its node, which need not be straight outward."""
    turn, curvature = np.array(list(product(np.linspace(-0.5, 0.5, 21), np.linspace(-0.03, 0.03, 9)))).T
    arcs = np.exp(1j * turn)[:, None] * _arc(curvature, distances)[0]
    ink = darkness.at(place[:, None, None] + outward[:, None, None] * arcs).mean(2)
    best = (ink - 0.1 * turn**2 - 30 * curvature**2).argmax(1)
    return outward * np.exp(1j * turn[best]), curvature[best]


def follow(darkness: Darkness, nodes: list[Disc], ends: list[End], look_ahead: int) -> list[Trace]:
    """Follow lines from their ends, all at once. Each tracker takes the gentle arc ahead with the most ink under it."""
    starts, heading = np.array([end.node for end in ends]), np.array([end.direction for end in ends])
    distances = np.arange(0.0, look_ahead, 2)
    centres, radii = np.array([node.centre for node in nodes]), np.array([node.radius for node in nodes])
    place = centres[starts] + radii[starts] * heading
    heading, curvature = _setting_off(darkness, place, heading, distances)
    moves, live = Moves.every(distances), np.arange(len(starts))
    trails: list[list[Array]] = [[] for _ in starts]
    arrivals: dict[int, int] = {}
    for _ in range(LONGEST_LINE // STEP):
        nearest = abs(place[:, None] - centres).argmin(1)
        arc, along = _arc(curvature, distances)
        straight_on = place[:, None] + heading[:, None] * arc
        is_outside = abs(straight_on - centres[nearest, None]) > radii[nearest, None] - 1
        counted = np.minimum.accumulate(is_outside, axis=1)[:, None]  # a node's outline and name are no line
        tried = (
            straight_on.astype(np.complex64)[:, None]
            + (heading[:, None] * along).astype(np.complex64)[:, None] * moves.ahead
        )
        best = ((darkness.at(tried) * counted).sum(2) / len(distances) - moves.cost).argmax(1)

        place, heading = place + 1j * heading * moves.shift[best], heading * np.exp(1j * moves.turn[best])
        curvature = curvature + moves.bend[best]
        arc, along = _arc(curvature, np.arange(1.0, STEP + 1))
        walked = place[:, None] + heading[:, None] * arc
        place, heading = walked[:, -1], heading * along[:, -1]
        has_arrived = abs(place - centres[nearest]) < radii[nearest]
        across = walked[..., None] + heading[:, None, None] * np.array([-0.8j, 0, 0.8j])
        is_on_ink = (darkness.at(across).max(2) > INK).all(1)
        for tracker, points in zip(live.tolist(), walked, strict=True):
            trails[tracker].append(points)
        arrivals.update(zip(live[has_arrived].tolist(), nearest[has_arrived].tolist(), strict=True))
        going = is_on_ink & ~has_arrived
        live, place, heading, curvature = live[going], place[going], heading[going], curvature[going]
        if not len(live):
            break
    return [Trace(start, np.concatenate(trails[i]), arrivals.get(i)) for i, start in enumerate(starts.tolist())]


def _is_reverse_of(trace: Trace, other: Trace) -> bool:
    """Whether two trackers each ended where the other began."""
    meet = abs(trace.points[0] - other.points[-1]) < 2 * STEP and abs(trace.points[-1] - other.points[0]) < 2 * STEP
    return meet and (trace.start, trace.end) == (other.end, other.start)


def _is_confirmed(trace: Trace, traces: list[Trace]) -> bool:
    return trace.end != trace.start and any(
        _is_reverse_of(trace, other) for other in traces if other.start == trace.end
    )


def _traces(darkness: Darkness, nodes: list[Disc]) -> list[Trace]:
    ends = [End(number, direction) for number, node in enumerate(nodes) for direction in line_ends(darkness, node)]
    found: dict[End, Trace] = {}
    for look_ahead in LOOK_AHEAD:
        traces = list(found.values())
        if unsettled := [end for end in ends if end not in found or not _is_confirmed(found[end], traces)]:
            for end, trace in zip(unsettled, follow(darkness, nodes, unsettled, look_ahead), strict=True):
                if trace.end is not None or end not in found:
                    found[end] = trace
    return list(found.values())


def _running_together(lines: list[Trace]) -> list[complex]:
    """A place for each two lines that lie so close, and so nearly parallel, that they might have changed places."""
    points = np.concatenate([line.points[::2] for line in lines])
    heading = np.concatenate([np.gradient(line.points)[::2] for line in lines])
    owner = np.arange(len(lines)).repeat([len(line.points[::2]) for line in lines])
    tree = KDTree(np.column_stack([points.real, points.imag]))
    first, second = tree.query_pairs(TOGETHER_WITHIN, output_type="ndarray").T
    sine = abs(np.sin(np.angle(heading[first] / heading[second])))
    together = (owner[first] != owner[second]) & (sine < np.sin(np.radians(TOGETHER_DEGREES)))
    return list(
        {(owner[i], owner[j]): points[i] for i, j in zip(first[together], second[together], strict=True)}.values()
    )


def _ink_left_over(darkness: Darkness, nodes: list[Disc], traces: list[Trace]) -> list[complex]:
    y, x = (darkness.pixels > INK).nonzero()
    ink = x + 0.5 + (y + 0.5) * 1j
    for node in nodes:
        ink = ink[abs(ink - node.centre) > node.radius + 1]
    walked = np.concatenate([np.zeros(0), *(trace.points for trace in traces)])
    tree = KDTree(np.column_stack([walked.real, walked.imag]), balanced_tree=False)
    distance, _ = tree.query(np.column_stack([ink.real, ink.imag]), distance_upper_bound=2 * OF_A_LINE)
    return ink[distance > OF_A_LINE].tolist()


def read(png: bytes) -> Seen:
    darkness = Darkness(png)
    nodes = find_nodes(darkness)
    if not nodes:
        return Seen([], [], ["no node was found"])
    traces = _traces(darkness, nodes)
    lines, doubts = [], []
    for trace in traces:
        if trace.end is None:
            doubts.append(f"a line is lost at {_place(trace.points[-1])}")
        elif not _is_confirmed(trace, traces):
            doubts.append(f"the line from {_place(trace.points[0])} is read differently from its other end")
        elif trace.start < trace.end:
            lines.append(trace)
    doubts += [f"two lines run together at {_place(point)}" for point in (_running_together(lines) if lines else ())]
    doubts += [f"ink at {_place(point)} belongs to no line" for point in _ink_left_over(darkness, nodes, traces)[:1]]
    edges = sorted((line.start, line.end) for line in lines if line.end is not None)
    return Seen([node.centre for node in nodes], edges, doubts)
