"""Where every mark of a picture is, in pixels. The painter and the legibility check read only this."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

Point = tuple[float, float]
Box = tuple[int, int, int, int]  # left, top, right, bottom

TEXT_HEIGHT = 16  # of a capital letter, in pixels, on every canvas
HEAD_LENGTH = 16
HEAD_HALF_WIDTH = 6


class NodeMark(NamedTuple):
    box: Box
    text: str
    colour: str | None = None


class EdgeMark(NamedTuple):
    """A line through ``points``. If ``arrow``, a head has its tip on the last one."""

    source: str
    target: str
    points: Sequence[Point]
    arrow: bool
    label: Box | None
    text: str
    colour: str | None = None


class Caption(NamedTuple):
    box: Box
    text: str


@dataclass(frozen=True)
class Geometry:
    size: tuple[int, int]
    style: str
    nodes: dict[str, NodeMark]
    edges: tuple[EdgeMark, ...]
    captions: tuple[Caption, ...] = ()
    dividers: tuple[int, ...] = ()  # the x of each rule between panels
    text_height: int = TEXT_HEIGHT

    def to_json(self) -> str:
        value: dict[str, Any] = {
            "size": self.size,
            "style": self.style,
            "text_height": self.text_height,
            "nodes": {name: node.box for name, node in self.nodes.items()},
            "edges": [edge._asdict() for edge in self.edges],
        }
        optional = {
            "texts": {name: node.text for name, node in self.nodes.items() if node.text != name},
            "colours": {name: node.colour for name, node in self.nodes.items() if node.colour},
            "captions": [caption._asdict() for caption in self.captions],
            "dividers": self.dividers,
        }
        value |= {key: item for key, item in optional.items() if item}
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> Geometry:
        value = json.loads(text)
        texts, colours = value.get("texts", {}), value.get("colours", {})
        nodes = {
            name: NodeMark(tuple(box), texts.get(name, name), colours.get(name)) for name, box in value["nodes"].items()
        }
        return cls(
            tuple(value["size"]),
            value["style"],
            nodes,
            tuple(EdgeMark(**edge) for edge in value["edges"]),
            tuple(Caption(**caption) for caption in value.get("captions", ())),
            tuple(value.get("dividers", ())),
            value["text_height"],
        )

    def renamed(self, names: Mapping[str, str]) -> Geometry:
        """The same marks, with each node known by another name, and showing it."""
        nodes = {names[name]: node._replace(text=names[name]) for name, node in self.nodes.items()}
        edges = tuple(edge._replace(source=names[edge.source], target=names[edge.target]) for edge in self.edges)
        return replace(self, nodes=nodes, edges=edges)

    def moved(self, dx: int, dy: int, prefix: str = "") -> Geometry:
        """The same marks shifted, with ``prefix`` before each node's key (not its text)."""

        def shift(box: Box) -> Box:
            return box[0] + dx, box[1] + dy, box[2] + dx, box[3] + dy

        nodes = {prefix + name: node._replace(box=shift(node.box)) for name, node in self.nodes.items()}
        edges = tuple(
            edge._replace(
                source=prefix + edge.source,
                target=prefix + edge.target,
                points=[(round(x + dx, 1), round(y + dy, 1)) for x, y in edge.points],
                label=shift(edge.label) if edge.label else None,
            )
            for edge in self.edges
        )
        return Geometry(self.size, self.style, nodes, edges)
