"""A picture's pixels against its geometry. It looks for each mark, and does not paint the picture again."""

import io
from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from ...core.geometry import HEAD_LENGTH, Box, Geometry
from ...graphs.drawing import planar
from ...graphs.drawing.planar import Array
from ...graphs.drawing.styles import ALL_STYLES, COLOURS
from ...graphs.drawing.text import mask

# Points inside an arrowhead and clear of its line: back from the tip, and to each side.
# They lie too far apart along the edge for one crossing line to cover them all.
_WINGS = np.array([-10 + 2.5j, -10 - 2.5j, -13 + 3.5j, -13 - 3.5j, -14.5 + 3.8j, -14.5 - 3.8j])
_FEWEST_WINGS = 2
_STRAY_PIXELS = 2
_TEXT_PIXELS = 4


class _Picture:
    def __init__(self, png: bytes) -> None:
        image: Image.Image = Image.open(io.BytesIO(png))
        image = image if image.mode == "P" else image.convert("RGB").quantize(256, dither=Image.Dither.NONE)
        self.size, self.indexes = image.size, np.asarray(image)
        self.palette = np.array(image.getpalette()).reshape(-1, 3)

    def like(self, colour: str, within: int) -> Array:
        """For each palette index, whether it is close to ``colour``."""
        return abs(self.palette - ImageColor.getrgb(colour)).max(1) <= within

    def at(self, points: Array) -> Array:
        x, y = (points.real.astype(int).clip(0, self.size[0] - 1), points.imag.astype(int).clip(0, self.size[1] - 1))
        return self.indexes[y, x]

    def shows(self, text: str, box: Box, ink: str, paper: str, font: str | None) -> bool:
        """Whether ``text`` stands in the middle of ``box``; without its font, whether anything does."""
        region = self.indexes[box[1] : box[3], box[0] : box[2]]
        if font is None:
            top, left = len(region) // 2, region.shape[1] // 4
            return bool(self.like(ink, 90)[region[top - 8 : top + 8, left:-left]].any())
        wanted = mask(text, font)
        top, left = (region.shape[0] - wanted.shape[0]) // 2, (region.shape[1] - wanted.shape[1]) // 2
        if top < 0 or left < 0:
            return False
        found = region[top : top + wanted.shape[0], left : left + wanted.shape[1]]
        wrong = ((wanted > 230) & ~self.like(ink, 40)[found]) | ((wanted < 25) & ~self.like(paper, 25)[found])
        return int(wrong.sum()) <= _TEXT_PIXELS


def _under(points: Array, node: Box, shape: str) -> Array:
    centre, half = planar.as_boxes([node])
    if shape == "box":
        return planar.boxes_overlap(points, np.array(1.5 + 1.5j), centre, half)
    return planar.in_ellipse(points, centre, half + (1.5 + 1.5j))


def _edge_faults(picture: _Picture, geometry: Geometry) -> Iterator[str]:
    style = ALL_STYLES[geometry.style]
    boxes = [node.box for node in geometry.nodes.values()] + [edge.label for edge in geometry.edges if edge.label]
    covered = np.zeros(picture.size[::-1], bool)
    for left, top, right, bottom in boxes:
        covered[max(0, top - 1) : bottom + 1, max(0, left - 1) : right + 1] = True
    for edge in geometry.edges:
        points, name = planar.as_points(edge.points), f"{edge.source}-{edge.target}"
        steps = np.concatenate([[0], abs(np.diff(points)).cumsum()])
        along = np.interp(np.arange(3, steps[-1] - 3, 2.0), steps, points)
        along = along[~covered[along.imag.astype(int), along.real.astype(int)]]
        found = picture.at(along)
        if picture.like(style.background, 25)[found].any():
            yield f"edge {name} is broken or missing"
        ink = picture.like(COLOURS[edge.colour] if edge.colour else style.ink, 100)
        if style.shape == "dot":
            continue
        if len(found) and ink[found].mean() < 0.8:
            yield f"edge {name} has the wrong colour"
        for end, before, arrow in ((points[-1], points[-2], edge.arrow), (points[0], points[1], False)):
            wings = end + _WINGS * (end - before) / abs(end - before)
            if arrow:  # where a line meets a wide node at a slant, the node is painted over one wing
                wings = wings[~_under(wings, geometry.nodes[edge.target].box, style.shape)]
            if (len(wings) >= _FEWEST_WINGS and ink[picture.at(wings)].all()) != arrow:
                yield f"edge {name} {'lacks its arrowhead' if arrow else 'has an arrowhead too many'}"


def _text_faults(picture: _Picture, geometry: Geometry, font: str | None) -> Iterator[str]:
    style = ALL_STYLES[geometry.style]
    for name, (box, text, colour) in geometry.nodes.items():
        fill = COLOURS[colour] if colour else style.fill
        x, y = (box[0] + box[2]) // 2, (box[1] + box[3]) // 2
        rim = picture.at(np.array([box[0] + y * 1j, box[2] - 1 + y * 1j, x + box[1] * 1j, x + (box[3] - 1) * 1j]))
        if not picture.like(style.ink, 100)[rim].all() or not picture.like(fill, 25)[picture.indexes[box[1] + 4, x]]:
            yield f"node {name} lacks its outline or its fill"
        if text and not picture.shows(text, box, style.ink, fill, font):
            yield f"node {name} does not show {text!r}"
    for edge in geometry.edges:
        if edge.label and not picture.shows(edge.text, edge.label, style.label_ink, style.background, font):
            yield f"the label of {edge.source}-{edge.target} does not show {edge.text!r}"
    for box, text in geometry.captions:
        if not picture.shows(text, box, style.ink, style.background, font):
            yield f"the title {text!r} is missing"


def _stray_pixels(picture: _Picture, geometry: Geometry) -> int:
    style = ALL_STYLES[geometry.style]
    rest = Image.fromarray(picture.indexes).copy()
    blank = picture.like(style.background, 12)
    erase, paper = ImageDraw.Draw(rest), int(blank.argmax())
    for box in [node.box for node in geometry.nodes.values()] + [caption.box for caption in geometry.captions]:
        erase.rectangle(box, paper)
    for x in geometry.dividers:
        erase.rectangle((x - 1, 0, x, picture.size[1]), paper)
    for edge in geometry.edges:
        erase.line([(x, y) for x, y in edge.points], paper, int(style.line_width) + 7)
        points = planar.as_points(edge.points)
        head = points[-1] - planar.unit(points[-1] - points[-2]) * HEAD_LENGTH * 0.6
        for centre, radius in [*((point, 6) for point in points), *([(head, 12)] if edge.arrow else [])]:
            erase.circle((centre.real, centre.imag), radius, paper)
        if edge.label:
            erase.rectangle(edge.label, paper)
    return int(np.array(rest.histogram())[: len(blank)][~blank].sum())


def pixel_faults(png: bytes, geometry: Geometry, font: str | None) -> list[str]:
    picture = _Picture(png)
    if picture.size != geometry.size:
        return [f"the picture is {picture.size}, and its geometry says {geometry.size}"]
    faults = [*_edge_faults(picture, geometry), *_text_faults(picture, geometry, font)]
    if (stray := _stray_pixels(picture, geometry)) > _STRAY_PIXELS:
        faults.append(f"{stray} pixels of ink belong to no mark")
    return faults
