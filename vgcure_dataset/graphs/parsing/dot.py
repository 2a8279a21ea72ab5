"""Graphviz's DOT, read as it would be drawn."""

import html
import os
import re
import sys
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import networkx as nx

from ...core.support.errors import VGCureError
from .attributes import BLANK, HEADS, LEFT_OUT
from .hints import Hints

_QUOTED_OR_COMMENT = re.compile(r'"((?:[^"\\]|\\.)*+)"|//[^\n]*|/\*.*?\*/|^#[^\n]*', re.S | re.M)
_OPENING = re.compile(r"\b(?:di)?graph\b[^{}\[\];=]*\{", re.I)


@contextmanager
def _graphviz_messages() -> Iterator[Callable[[], str]]:
    """Graphviz prints the reason for a failure itself, past Python."""
    sys.stderr.flush()
    with tempfile.TemporaryFile() as log:
        saved = os.dup(2)
        os.dup2(log.fileno(), 2)

        def messages() -> str:
            log.seek(0)
            return log.read().decode(errors="replace").removeprefix("Error: ")

        try:
            yield messages
        finally:
            os.dup2(saved, 2)
            os.close(saved)


def _with_default_label(text: str) -> str:
    """pygraphviz gives an empty label both for a blank node and for one that shows its id, unless this is stated."""
    start = _QUOTED_OR_COMMENT.sub(lambda found: " " * len(found[0]), text).find("{") + 1
    return f'{text[:start]} node [label="\\N"]; {text[start:]}' if start else text


def _parsed(text: str) -> Any:
    import pygraphviz  # scoring a reply must not load Graphviz

    with tempfile.TemporaryDirectory() as folder, _graphviz_messages() as messages:
        copy = Path(folder, "graph.dot")
        copy.write_text(re.sub(r'charset\s*=\s*"?[\w-]+"?', 'charset="utf-8"', text), encoding="utf-8")
        try:
            return pygraphviz.AGraph(filename=str(copy))
        except ValueError as error:
            raise ValueError(messages() or "it is not DOT") from error


def _fields(item: Any, quoted: Collection[str], otherwise: str | None = None) -> list[str]:
    """The text of a label: one piece, unless it is a record or an HTML table. pygraphviz does not say which is HTML."""
    label = item.attr.get("label") or otherwise or ""
    if label not in quoted and re.search("[<&]", label):
        cells = re.split(r"</td\s*>", re.sub(r"<br\b[^>]*>", " ", label, flags=re.I), flags=re.I)
        pieces = [" ".join(html.unescape(re.sub(r"<[^>]*>", "", cell)).split()) for cell in cells]
    else:
        pieces = [re.sub(r"\\[nlr]", " ", label.replace("\\N", "" if label == "\\N" else str(item)))]
        if (item.attr.get("shape") or "").lower() in ("record", "mrecord"):
            fields = re.split(r"(?<!\\)[|{}]", re.sub(r"(?<!\\)<[^>]*>", "", pieces[0]))
            pieces = [re.sub(r"\\(\W)", r"\1", field) for field in fields]
    return [piece.strip() for piece in pieces if piece.strip()]


def _is_invisible(item: Any) -> bool:
    return "invis" in (item.attr.get("style") or "")


def _is_blank(node: Any) -> bool:
    return not (node.attr.get("label") or "").strip() or node.attr.get("shape") == "point"


def _heads(edge: Any, in_digraph: bool) -> tuple[bool, bool]:
    way = edge.attr.get("dir") or ("forward" if in_digraph else "none")
    at_source = way in ("back", "both") and edge.attr.get("arrowtail") != "none"
    return at_source, way in ("forward", "both") and edge.attr.get("arrowhead") != "none"


def read_dot(text: str, title: str, hints: Hints) -> nx.Graph:
    quoted = {found.replace('\\"', '"').replace("\\\n", "") for found in _QUOTED_OR_COMMENT.findall(text)}
    if len(_OPENING.findall(_QUOTED_OR_COMMENT.sub("", text))) > 1:
        raise VGCureError(f"{title} holds several graphs; put each in a file of its own.")
    parsed = _parsed(_with_default_label(text))
    # An arrow from an invisible node that has no other, as at the start of an automaton, joins nothing.
    loose = {str(node) for node in parsed.nodes() if _is_invisible(node) and parsed.degree(node) == 1}
    edges = [edge for edge in parsed.edges() if not _is_invisible(edge) and loose.isdisjoint(map(str, edge))]
    heads = [_heads(edge, parsed.is_directed()) for edge in edges]
    graph = nx.MultiDiGraph() if parsed.is_directed() or any(map(any, heads)) else nx.MultiGraph()
    for node in (node for node in parsed.nodes() if not _is_invisible(node)):
        fields = _fields(node, quoted)
        if len(fields) > 1 and hints.keep_names:
            raise VGCureError(
                f"The node {node} of {title} has a record or HTML label of several fields; "
                "give it a plain label, or use --from without --keep-names."
            )
        graph.add_node(str(node), label=" ".join(fields))
    for edge, own in zip(edges, heads, strict=True):
        if not all(str(end) in graph for end in edge):
            raise VGCureError(f"{title} joins edges at an invisible node; join the visible nodes directly.")
        data = edge.attr.to_dict() | {"label": " ".join(_fields(edge, quoted, edge.attr.get("xlabel"))), HEADS: own}
        graph.add_edges_from([(*map(str, edge), data)])
    graph.graph[BLANK] = [str(node) for node in parsed.nodes() if _is_blank(node) and not _is_invisible(node)]
    hidden = {"edges": parsed.number_of_edges() - len(edges), "nodes": parsed.number_of_nodes() - len(graph)}
    graph.graph[LEFT_OUT] = [f"invisible {what} ({count:,})" for what, count in hidden.items() if count]
    return graph
