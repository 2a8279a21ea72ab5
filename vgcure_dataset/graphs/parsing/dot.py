"""Graphviz's DOT, read as it would be drawn.

Graphviz and pydot give nothing for a text with one bad line, and scoring a reply must not load Graphviz.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import networkx as nx

from ..edge_list import MOST_EDGES
from .attributes import HEADS
from .diagram import Attributes, Diagram, unescaped
from .hints import Hints

DEEPEST = 50  # subgraphs within each other
_MARK = re.compile(r"[eo]?[lr]?(?:dot|diamond|box|tee)")  # the ends of a line that are no arrowheads
HEADER = re.compile(r'(?i)\b(?:strict\s++)?(?:di)?graph\b\s*+(?:"[^"\n]*"|[\w-]++)?\s*\{')
_TOKEN = re.compile(
    r"(?P<skipped>\s++|//[^\n]*|/\*.*?(?:\*/|\Z)|#[^\n]*)"
    r'|"(?P<quoted>(?:[^"\\\n]|\\.)*+(?=")|(?:[^"\\]|\\.)*+(?="(?!\w)))"'  # a lost quote must spoil only its line
    r"|<(?P<html>(?:[^<>]|<[^<>]*+>)*+)>"
    r"|(?P<word>-?(?:\.\d++|\d++\.\d*+)|-?[\w\x80-\U0010ffff]++)|(?P<sign>-{1,3}+>|--|.)",
    re.S,
)
_REST = re.compile(r"[^\n;]*")  # of a statement
_KEYWORDS = ("strict", "graph", "digraph", "subgraph", "node", "edge")


class _Html(str):
    """A text that stood in angle brackets."""


class _Token(NamedTuple):
    kind: str  # "id", or the keyword or sign itself; empty at the end
    text: str
    start: int


class _Invalid(Exception):
    pass


@dataclass
class _Scope:
    """The graph or a subgraph: its default attributes, and its nodes in order."""

    defaults: dict[str, Attributes]
    members: dict[str, None] = field(default_factory=dict)


def _tokens(text: str, start: int = 0) -> Iterator[_Token]:
    for token in _TOKEN.finditer(text, start):
        kind = token.lastgroup
        if kind == "word" and token[0].lower() not in _KEYWORDS:
            yield _Token("id", token[0], token.start())
        elif kind == "quoted":
            yield _Token("id", token[kind].replace('\\"', '"').replace("\\\n", ""), token.start())
        elif kind == "html":
            yield _Token("id", _Html(token[kind]), token.start())
        elif kind != "skipped":
            yield _Token("->" if token[0].endswith("->") else token[0].lower(), token[0], token.start())


class _Parser:
    """By DOT's grammar. The nodes and links get their attributes as they are written."""

    def __init__(self, text: str, most_links: int) -> None:
        self.text, self.tokens, self.diagram = text, _tokens(text), Diagram(most_links)
        self.end = _Token("", "", len(text))
        self.next = next(self.tokens, self.end)
        self.root = _Scope({"graph": {}, "node": {}, "edge": {}})
        self.subgraphs: dict[str, _Scope] = {}

    def take(self, *kinds: str) -> _Token | None:
        if self.next.kind not in kinds:
            return None
        token, self.next = self.next, next(self.tokens, self.end)
        return token

    def name(self) -> str:
        if not (token := self.take("id")):
            raise _Invalid
        text = token.text
        while self.take("+") and (token := self.take("id")):
            text += token.text
        return text

    def attributes(self) -> Attributes:
        found = {}
        while self.take("["):
            while not self.take("]"):
                key = self.name()
                if not self.take("="):
                    raise _Invalid
                found[key] = self.name()
                self.take(",", ";")
        return found

    def subgraph(self, outer: _Scope, depth: int) -> list[str]:
        name = self.name() if self.take("subgraph") and self.next.kind == "id" else ""
        if depth > DEEPEST or not self.take("{"):
            raise _Invalid
        scope = self.subgraphs.get(name) or _Scope({kind: dict(values) for kind, values in outer.defaults.items()})
        self.subgraphs |= {name: scope} if name else {}
        self.statements(scope, depth + 1)
        outer.members |= scope.members
        return list(scope.members)

    def nodes(self, scope: _Scope, first: str) -> list[str]:
        """``a, b:port``."""
        names = [first]
        while sign := self.take(":", ","):
            name = self.name()
            names += [name] if sign.kind == "," else []
        for name in names:
            if name not in self.diagram.nodes:
                self.diagram.nodes[name] = dict(scope.defaults["node"])
            scope.members[name] = None
        return names

    def statement(self, scope: _Scope, depth: int) -> None:
        if keyword := self.take("graph", "node", "edge"):
            scope.defaults[keyword.kind] |= self.attributes()
            return
        first = self.name() if self.next.kind == "id" else None
        if first is not None and self.take("="):
            scope.defaults["graph"][first] = self.name()
            return
        ends = [self.subgraph(scope, depth) if first is None else self.nodes(scope, first)]
        while arrow := self.take("->", "--"):
            if arrow.text != ("->" if self.diagram.directed else "--"):
                self.diagram.note_fault(self.text, arrow.start)
            ends.append(self.nodes(scope, self.name()) if self.next.kind == "id" else self.subgraph(scope, depth))
        shared = dict(scope.defaults["edge"])
        for sources, targets in pairwise(ends):  # first, as they stand even if their attributes are not valid
            self.diagram.join(sources, targets, shared)
        own = self.attributes()
        shared |= own
        for name in ends[0] if len(ends) == 1 and first is not None else ():
            self.diagram.nodes[name] |= own

    def statements(self, scope: _Scope, depth: int) -> None:
        """Up to the closing brace. The rest of a statement that is not valid is passed over."""
        while self.next.kind and not self.take("}") and not self.diagram.is_hopeless:
            start = self.next.start
            try:
                if not self.take(";"):
                    self.statement(scope, depth)
            except _Invalid:
                self.diagram.note_fault(self.text, start)
                line_end = _REST.match(self.text, start + 1)
                if line_end and self.next.start < line_end.end():
                    self.tokens = _tokens(self.text, line_end.end())
                    self.next = next(self.tokens, self.end)
            if not self.next.kind:
                self.diagram.faults.append("a closing brace is missing")

    def parse(self) -> Diagram:
        is_strict = self.take("strict")
        if HEADER.match(self.text, self.next.start) or is_strict or self.next.kind == "digraph":
            self.diagram.directed = not self.take("graph")
            while self.next.kind and not self.take("{"):
                self.take(self.next.kind)
        elif self.take("graph"):
            self.diagram.directed = False
            self.take("id")
            self.take("{")
        else:
            self.diagram.faults.append("it does not start with `graph` or `digraph`")
        self.statements(self.root, 0)
        self.take(";")
        if self.take("strict", "graph", "digraph"):
            self.diagram.obstacles.append("holds several graphs; put each in a file of its own")
        elif self.next.kind:
            self.diagram.note_fault(self.text, self.next.start)
        if is_strict:
            self.merge_parallel_links()
        return self.diagram

    def merge_parallel_links(self) -> None:
        first: dict[object, Attributes] = {}
        links, self.diagram.links = self.diagram.links, []
        for link in links:
            ends = link[:2] if self.diagram.directed else frozenset(link[:2])
            if ends not in first:
                self.diagram.links.append(link._replace(attributes=first.setdefault(ends, {})))
            first[ends] |= link.attributes


def _fields(label: str, shape: str = "", name: str = "") -> list[str]:
    """The text of a label: one piece, unless it is a record or an HTML table."""
    if isinstance(label, _Html):
        cells = re.split(r"(?i)</td\s*>", re.sub(r"(?i)<br\b[^<>]*>", " ", label))
        pieces = [re.sub(r"<[^<>]*>", "", cell) for cell in cells]
    else:
        pieces = [label.replace("\\N", name)]
        if shape.lower() in ("record", "mrecord"):
            pieces = re.split(r"(?<!\\)[|{}]", re.sub(r"(?<!\\)<[^<>]*>", "", pieces[0]))
        pieces = [re.sub(r"\\([nlr]|\W)", lambda code: " " if code[1] in "nlr" else code[1], text) for text in pieces]
    return [text for piece in pieces if (text := " ".join(unescaped(piece).split()))]


def _is_invisible(attributes: Attributes) -> bool:
    return "invis" in attributes.get("style", "")


def _has_no_ink(edge: Attributes) -> bool:
    return _is_invisible(edge) or edge.get("color", "").lower() in ("transparent", "none", "invis")


def _as_drawn(edge: Attributes, in_digraph: bool) -> Attributes:
    way = edge.get("dir") or ("forward" if in_digraph else "none")
    at_source = way in ("back", "both") and edge.get("arrowtail") != "none"
    at_target = way in ("forward", "both") and edge.get("arrowhead") != "none"
    if at_source and at_target:  # a dot or a diamond at one end of an arrow points nowhere
        marks = [bool(_MARK.match(edge.get(end, ""))) for end in ("arrowtail", "arrowhead")]
        at_source, at_target = (all(marks) or not is_a_mark for is_a_mark in marks)
    labels = filter(None, map(edge.get, ("taillabel", "label", "xlabel", "headlabel")))  # from source to target
    return {"label": " ".join(text for label in labels for text in _fields(label)), HEADS: (at_source, at_target)}


def _drop_the_invisible(diagram: Diagram) -> None:
    """An arrow from an invisible node that has no other, as at the start of an automaton, joins nothing."""
    hidden = {name for name, node in diagram.nodes.items() if _is_invisible(node)}
    seen = [link for link in diagram.links if not _has_no_ink(link.attributes)]
    hidden_ends = [end for link in seen for end in link[:2] if end in hidden]
    if len(set(hidden_ends)) < len(hidden_ends):
        diagram.obstacles.append("joins edges at an invisible node; join the visible nodes directly")
    links = [link for link in seen if hidden.isdisjoint(link[:2])]
    counts = {"edges": len(diagram.links) - len(links), "nodes": len(hidden)}
    diagram.left_out += [f"invisible {what} ({count:,})" for what, count in counts.items() if count]
    diagram.nodes, diagram.links = {name: node for name, node in diagram.nodes.items() if name not in hidden}, links


def parse_dot(text: str, most_links: int = MOST_EDGES, keep_names: bool = False) -> Diagram:
    """The nodes and links that would be drawn. With ``keep_names``, what would be misnamed is an obstacle.

    >>> graph = parse_dot('digraph { a [label="R&amp;D"]; a -> {b c} }')
    >>> graph.nodes, [link[:2] for link in graph.links]
    ({'a': {'label': 'R&D'}, 'b': {'label': 'b'}, 'c': {'label': 'c'}}, [('a', 'b'), ('a', 'c')])
    """
    parser = _Parser(text.replace("\r\n", "\n"), most_links)
    diagram = parser.parse()
    _drop_the_invisible(diagram)
    for name, node in diagram.nodes.items():
        fields = _fields(node.get("label", "\\N"), node.get("shape", ""), name)
        if len(fields) > 1 and keep_names:
            diagram.obstacles.append(
                f"has the node {name}, with a record or HTML label of several fields; "
                "give it a plain label, or use --from without --keep-names"
            )
        diagram.nodes[name] = {"label": "" if node.get("shape") == "point" else " ".join(fields)}
    if keep_names and parser.root.defaults["graph"].get("compound", "").lower() in ("true", "yes", "1"):
        clusters = (link.attributes.get(end) for link in diagram.links for end in ("lhead", "ltail"))
        if cluster := next(filter(parser.subgraphs.__contains__, clusters), None):
            diagram.obstacles.append(f"has an arrow at the cluster {cluster} (lhead or ltail); join it to a node")
    for attributes in {id(link.attributes): link.attributes for link in diagram.links}.values():  # of each statement
        attributes |= _as_drawn(attributes, diagram.directed)
    diagram.directed |= any(any(link.attributes[HEADS]) for link in diagram.links)
    return diagram


def read_dot(text: str, title: str, hints: Hints) -> nx.Graph:
    diagram = parse_dot(text, keep_names=hints.keep_names)
    places = {name: place for place, name in enumerate(diagram.nodes)}
    diagram.links.sort(key=lambda link: (places[link.source], places[link.target]))  # Graphviz's own order
    return diagram.as_networkx(title)
