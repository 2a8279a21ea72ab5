"""What the parsers of Mermaid, DOT and JSON give, for a graph file and for a model's reply alike.

They never raise. They read what they can and list what was wrong, so a reply keeps its edges and a file is refused.
"""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice, product
from typing import Any, NamedTuple

import networkx as nx

from ...core.support.errors import VGCureError
from ..edge_list import MOST_EDGES
from .attributes import DRAWN, LEFT_OUT

Attributes = dict[str, Any]

MOST_FAULTS = 300

_BREAK = re.compile(r"(?i)</?(?:br|p|div|li|hr)\b[^<>]{0,200}>|\\n")
_TAG = re.compile(r"(?i)</?(?:[abisu]|em|strong|span|font|su[bp]|code|small|center|h\d|[uo]l|img)(?: \w+=[^<>]*)?/?>")
_ENTITY = re.compile(r"&#?\w{1,30};")  # html.unescape alone would also change "a&notes"


def unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def shown_text(label: str) -> str:
    """A label on one line, without its markup.

    >>> shown_text("<b>Salt</b> &amp;<br/>pepper if a<b")
    'Salt & pepper if a<b'
    """
    return " ".join(unescaped(_TAG.sub("", _BREAK.sub(" ", label))).split())


class Link(NamedTuple):
    source: str
    target: str
    attributes: Attributes  # with any "label", and any arrowheads under HEADS


@dataclass
class Diagram:
    """Nodes by their ids, and the links between them. A node that has no label shows its id."""

    most_links: int = MOST_EDGES
    directed: bool = True
    nodes: dict[str, Attributes] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # where the text is not valid
    obstacles: list[str] = field(default_factory=list)  # what it draws that no graph can hold, each with a remedy
    left_out: list[str] = field(default_factory=list)

    def join(self, sources: Iterable[str], targets: Iterable[str], attributes: Attributes) -> None:
        room = self.most_links + 1 - len(self.links)
        if room > 0:
            self.links += [Link(a, b, attributes) for a, b in islice(product(sources, targets), room)]

    def note_fault(self, text: str, position: int) -> None:
        if not self.is_hopeless:
            start = text.rfind("\n", 0, position) + 1
            line, number = text[start : start + 200].partition("\n")[0], text.count("\n", 0, start) + 1
            self.faults.append(f"line {number} is not valid: {line.strip()[:60]}")

    @property
    def is_hopeless(self) -> bool:
        """Whether there is no use in reading on."""
        return len(self.faults) >= MOST_FAULTS or len(self.links) > self.most_links

    def as_networkx(self, title: str, is_drawn: bool = True) -> nx.Graph:
        """The graph of a file, which must have no fault. ``is_drawn`` if its format says what a picture shows."""
        if len(self.links) > self.most_links:
            raise VGCureError(f"{title} is over the limit of {self.most_links:,} edges; split it.")
        if self.faults:
            raise ValueError(self.faults[0])
        if self.obstacles:
            raise VGCureError(f"{title} {self.obstacles[0]}.")
        graph = nx.MultiDiGraph() if self.directed else nx.MultiGraph()
        graph.add_nodes_from(self.nodes.items())
        graph.add_edges_from((source, target, None, attributes) for source, target, attributes in self.links)
        graph.graph |= {LEFT_OUT: self.left_out, DRAWN: is_drawn}
        return graph
