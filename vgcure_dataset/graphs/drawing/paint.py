"""Geometry to an anti-aliased palette PNG.

Pixels are palette indexes from the start. Each pair of colours that meet gets a short ramp of blends,
so there is no large RGB canvas to shrink or quantise, and the files are small.
"""

from functools import lru_cache

import numpy as np
from PIL import ImageColor

from ...core.geometry import HEAD_HALF_WIDTH, HEAD_LENGTH, Box, EdgeMark, Geometry
from . import planar, png
from .planar import Array
from .styles import ALL_STYLES, COLOURS, Style
from .text import bundled_font, mask

LEVELS = 3  # steps from one colour to another
OUTLINE = 2.0


def _levels(coverage: Array) -> Array:
    return (np.minimum(np.maximum(coverage, 0), 1) * LEVELS + 0.5).astype(np.uint8)


class _Palette:
    """The colours of one picture; the background is index 0."""

    def __init__(self, background: str) -> None:
        self.colours = {ImageColor.getrgb(background)[:3]: 0}
        self._ramps: dict[tuple[str, str], tuple[int, ...]] = {}

    def ramp(self, under: str, over: str) -> tuple[int, ...]:
        if (under, over) not in self._ramps:
            self._ramps[under, over] = tuple(
                self.colours.setdefault(colour, len(self.colours)) for colour in _blends(under, over)
            )
        return self._ramps[under, over]


@lru_cache(maxsize=256)
def _blends(under: str, over: str) -> list[tuple[int, int, int]]:
    steps = np.linspace(ImageColor.getrgb(under), ImageColor.getrgb(over), LEVELS + 1).round()
    return [(red, green, blue) for red, green, blue in steps.astype(int).tolist()]


def _centred(text: str, font: str, width: int, height: int) -> Array:
    levels = np.zeros((height, width), np.uint8)
    if text:
        ink = mask(text, font)
        top, left = (height - ink.shape[0]) // 2, (width - ink.shape[1]) // 2
        levels[top : top + ink.shape[0], left : left + ink.shape[1]] = _levels(ink / 255)
    return levels


@lru_cache(maxsize=2048)
def _label_sprite(text: str, font: str, width: int, height: int, ramp: tuple[int, ...]) -> Array:
    return np.array(ramp, np.uint8)[_centred(text, font, width, height)]


@lru_cache(maxsize=1024)
def _node_sprite(
    text: str, font: str, width: int, height: int, shape: str, outer: tuple[int, ...], inner: tuple[int, ...]
) -> tuple[Array, Array]:
    """A node's pixels, and which of them it covers."""
    a, b = width / 2, height / 2
    x, y = np.arange(width) + 0.5 - a, np.arange(height)[:, None] + 0.5 - b
    if shape == "box":
        depth = np.minimum(a - abs(x), b - abs(y))
    else:
        radius = np.hypot(x / a, y / b)
        depth = (1 - radius) * radius / np.hypot(x / a**2, y / b**2)
    outside = _levels(depth + 0.5)
    inside = _levels((1 if shape == "dot" else OUTLINE) + 0.5 - depth)
    inside = np.maximum(inside, _centred(text, font, width, height))
    pixels = np.where(outside < LEVELS, np.array(outer, np.uint8)[outside], np.array(inner, np.uint8)[inside])
    return pixels, outside > 0


def _line_pixels(start: Array, end: Array, thickness: float) -> tuple[Array, Array, Array]:
    """The x, y and coverage of the pixels along each segment, stepping along its longer axis."""
    steep = abs((end - start).imag) > abs((end - start).real)
    start, end = (np.where(steep, 1j * point.conj(), point) for point in (start, end))
    slope = (end - start).imag / ((end - start).real + planar.TINY)
    first = np.minimum(start.real, end.real).round().astype(int)
    counts = np.maximum(start.real, end.real).round().astype(int) - first
    along = np.arange(counts.sum()) + (first - counts.cumsum() + counts).repeat(counts)
    middle = (start.imag + (0.5 - start.real) * slope).repeat(counts) + along * slope.repeat(counts)
    reach = int((thickness / 2 + 0.5) * 2**0.5 + 0.4)
    across = middle.astype(int) + np.arange(-reach, reach + 1)[:, None]
    coverage = thickness / 2 + 0.5 - abs(across + (0.5 - middle)) * (1 / np.hypot(1, slope)).repeat(counts)
    steep = steep.repeat(counts)
    return np.where(steep, across, along), np.where(steep, along, across), coverage


_PATCH = (np.arange(-11, 12) + 1j * np.arange(-11, 12)[:, None]).ravel()


def _head_pixels(tip: Array, heading: Array) -> tuple[Array, Array, Array]:
    pixels = (tip - heading * HEAD_LENGTH / 2).round()[:, None] + _PATCH
    local = (tip[:, None] - pixels - (0.5 + 0.5j)) * heading.conj()[:, None]
    side = (local.real * HEAD_HALF_WIDTH - abs(local.imag) * HEAD_LENGTH) / np.hypot(HEAD_LENGTH, HEAD_HALF_WIDTH)
    return pixels.real.astype(int), pixels.imag.astype(int), np.minimum(side, HEAD_LENGTH - local.real) + 0.5


def _paint_edges(canvas: Array, edges: list[EdgeMark], thickness: float, ramp: tuple[int, ...]) -> None:
    start = planar.as_points([point for edge in edges for point in edge.points[:-1]])
    end = planar.as_points([point for edge in edges for point in edge.points[1:]])
    last = (np.cumsum([len(edge.points) - 1 for edge in edges]) - 1)[[edge.arrow for edge in edges]]
    heading = planar.unit(end - start)
    strokes = [_head_pixels(end[last], heading[last])] if len(last) else []
    end[last] -= heading[last] * 5  # or the line would blunt the tip
    strokes.append(_line_pixels(start - heading, end + heading, thickness))  # overlapping, so that joints close
    # A ramp from the background has rising indexes, so where strokes meet the greater index wins.
    indexes = np.array(ramp, np.uint8)
    for x, y, coverage in strokes:
        np.maximum.at(canvas.ravel(), (y * canvas.shape[1] + x).ravel(), indexes[_levels(coverage).ravel()])


def _region(canvas: Array, box: Box) -> Array:
    return canvas[box[1] : box[3], box[0] : box[2]]


def paint(geometry: Geometry, font: str | None = None) -> bytes:
    """The PNG of a geometry, in its style's font or in the font file given."""
    style: Style = ALL_STYLES[geometry.style]
    font = font or bundled_font(style.font)
    palette = _Palette(style.background)
    outline = palette.ramp(style.background, style.ink)
    canvas = np.zeros(geometry.size[::-1], np.uint8)
    for colour in dict.fromkeys(edge.colour for edge in geometry.edges):
        ramp = palette.ramp(style.background, COLOURS[colour] if colour else style.ink)
        _paint_edges(canvas, [edge for edge in geometry.edges if edge.colour == colour], style.line_width, ramp)
    for x in geometry.dividers:
        canvas[:, x - 1 : x + 1] = outline[LEVELS // 2]

    labels = [(edge.label, edge.text, style.label_ink) for edge in geometry.edges if edge.label]
    for box, text, ink in labels + [(box, text, style.ink) for box, text in geometry.captions]:
        ramp = palette.ramp(style.background, ink)
        sprite = _label_sprite(text, font, box[2] - box[0], box[3] - box[1], ramp)
        np.copyto(_region(canvas, box), sprite, where=sprite > 0 if style.beside else True)
    for box, text, colour in geometry.nodes.values():
        inner = palette.ramp(COLOURS[colour] if colour else style.fill, style.ink)
        pixels, covered = _node_sprite(text, font, box[2] - box[0], box[3] - box[1], style.shape, outline, inner)
        np.copyto(_region(canvas, box), pixels, where=covered)
    return png.encode(canvas, list(palette.colours))
