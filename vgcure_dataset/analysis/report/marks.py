"""Marks on a picture: what was asked about, the gold answer, the reply, and a pair's edit."""

import io
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from PIL import Image, ImageDraw

from ...core import Answer, Row, Score, Stored, Task
from ...core.geometry import Box, EdgeMark, Geometry
from ...core.wording import Wording

Colour = tuple[int, int, int]


class Pen(NamedTuple):
    """Rings lie at different distances, and lines have different widths, so that one mark never hides another."""

    meaning: str
    colour: Colour
    gap: int
    width: int


# Gold and reply are in two of Okabe and Ito's colours, which colour-blind readers can tell apart.
ASKED = Pen("asked about", (31, 95, 191), 5, 0)
GOLD = Pen("gold", (0, 158, 115), 10, 20)
REPLY = Pen("reply", (213, 94, 0), 15, 8)
EDIT = Pen("the edit", (255, 154, 31), 6, 16)
RING = 4
HIGHLIGHT = 110  # the opacity of a line's mark, of 255


class Marks(NamedTuple):
    pen: Pen
    nodes: Sequence[Box] = ()
    labels: Sequence[Box] = ()
    lines: Sequence[EdgeMark] = ()

    def __bool__(self) -> bool:
        return bool(self.nodes or self.labels or self.lines)


def _lists(answer: object) -> Iterator[list[str]]:
    """Each innermost list of names in an answer."""
    if isinstance(answer, Mapping):
        answer = list(answer.values())
    if isinstance(answer, list | tuple):
        yield [item for item in answer if isinstance(item, str)]
        for item in answer:
            yield from _lists(item)


def _named(pen: Pen, names: Collection[str], geometry: Geometry) -> Marks:
    nodes = [node.box for name, node in geometry.nodes.items() if name in names]
    return Marks(pen, nodes, [edge.label for edge in geometry.edges if edge.label and edge.text in names])


def _of_answer(pen: Pen, answer: Answer | None, geometry: Geometry) -> Marks:
    """Names are ringed. In a list of paths, edges or triples, the lines are marked, where there are such lines."""
    if not (isinstance(answer, list) and any(isinstance(item, list | tuple) for item in answer)):
        return _named(pen, {name for names in _lists(answer) for name in names}, geometry)
    relations = {edge.text for edge in geometry.edges} - geometry.nodes.keys()
    walks = [[name for name in names if name not in relations] for names in _lists(answer)]
    steps = {step for walk in walks for step in pairwise(walk)}
    arrows = {(edge.source, edge.target) for edge in geometry.edges}
    steps |= {(b, a) for a, b in steps if (a, b) not in arrows}  # a step against an arrow still took that line
    lines = [edge for edge in geometry.edges if (edge.source, edge.target) in steps]
    return _named(pen, {name for walk in walks for name in walk}, geometry)._replace(lines=lines)


def _asked_about(task: Task, row: Row, wording: Wording, geometry: Geometry) -> Iterable[str]:
    if task.about and row.get("graph"):
        return task.about(Stored({**row, "task": task.code, "format": task.format}, wording))
    names = {*geometry.nodes, *(edge.text for edge in geometry.edges)} - {""}
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.findall(rf"(?<!\w)(?:{longest_first})(?!\w)", row["question"])


def _lines_to_neighbors(asked: Collection[str], gold: Answer | None, geometry: Geometry) -> Sequence[EdgeMark]:
    """The lines of the one node that was asked about, if the gold answer is the nodes that they lead to."""
    leaving = [edge for edge in geometry.edges if edge.source in asked]
    touching = [edge for edge in geometry.edges if edge.source in asked or edge.target in asked]
    for lines in (leaving, touching):
        neighbors = {end for line in lines for end in (line.source, line.target) if end not in asked}
        if len(asked) == 1 and isinstance(gold, list) and neighbors == set(map(str, gold)):
            return lines
    return ()


def of_reply(task: Task, row: Row, score: Score, wording: Wording, geometry: Geometry) -> list[Marks]:
    asked = set(_asked_about(task, row, wording, geometry))
    gold = _of_answer(GOLD, score.gold, geometry)
    gold = gold._replace(lines=gold.lines or _lines_to_neighbors(asked, score.gold, geometry))
    return list(filter(None, [_named(ASKED, asked, geometry), gold, _of_answer(REPLY, score.parsed, geometry)]))


def of_edit(own: Geometry, twin: Geometry) -> Marks:
    edited = [edge for edge in own.edges if edge not in twin.edges]
    return Marks(EDIT, labels=[edge.label for edge in edited if edge.label], lines=edited)


def marked(png: bytes, marks: Sequence[Marks]) -> bytes:
    picture = Image.open(io.BytesIO(png)).convert("RGBA")
    for pen, nodes, labels, lines in marks:
        layer = Image.new("RGBA", picture.size)
        draw = ImageDraw.Draw(layer)
        for line in lines:
            draw.line([(x, y) for x, y in line.points], (*pen.colour, HIGHLIGHT), pen.width, "curve")
        for boxes, gap, corner in ((nodes, pen.gap, 99), (labels, pen.gap // 2 + 3, 6)):
            for left, top, right, bottom in boxes:
                draw.rounded_rectangle(
                    (left - gap, top - gap, right + gap, bottom + gap), corner, None, pen.colour, RING
                )
        picture.alpha_composite(layer)
    file = io.BytesIO()
    picture.convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(file, "PNG")
    return file.getvalue()
