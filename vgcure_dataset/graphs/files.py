"""Reading a user's graph from a file or from networkx."""

import json
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import networkx as nx

from ..errors import VGCureError, first_line
from ..tabular import decoded, read_bytes
from . import tables
from .edge_list import MOST_EDGES, EdgeList

TABLE_BYTES = 500_000_000
DOCUMENT_BYTES = 100_000_000  # these formats are parsed whole, at many times their size in memory
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".edges", ".edgelist")
_RELATION_KEYS = ("relation", "label", "predicate", "type")

GraphInput: TypeAlias = str | Path | nx.Graph


class Hints(NamedTuple):
    """What the user has said of their files."""

    directed: bool | None = None
    header: bool | None = None


def _text(value: object) -> str:
    return " ".join(str(value).split("\n")).strip()


def _attribute(data: Mapping[str, Any], keys: tuple[str, ...]) -> str:
    lowered = {str(key).lower(): value for key, value in data.items() if value is not None}
    return next((text for key in keys if (text := _text(lowered.get(key, "")))), "")


def _direction(title: str, stated: bool | None, asked: bool | None) -> bool:
    if stated is None and asked is None:
        raise VGCureError(f"{title} does not say whether its edges are directed; add --directed or --undirected.")
    if stated is False and asked:
        raise VGCureError(f"{title} is undirected, so its edges have no direction to keep; leave out --directed.")
    return bool(stated if asked is None else asked)


def from_networkx(graph: nx.Graph, title: str, directed: bool | None = None) -> EdgeList:
    """Nodes go by their ``label`` or ``name`` if those tell them all apart, else by their ids."""
    names = {node: _attribute(data, ("label", "name")) or _text(node) for node, data in graph.nodes(data=True)}
    if len(set(names.values())) < len(names):
        names = {node: _text(node) for node in graph}
    if len(set(names.values())) < len(names) or "" in names.values():
        raise VGCureError(f"{title} has nodes whose ids are empty or read alike; give each a distinct name.")
    edges = ((names[a], _attribute(data, _RELATION_KEYS), names[b]) for a, b, data in graph.edges(data=True))
    return EdgeList.of(title, _direction(title, graph.is_directed(), directed), edges, names.values())


def _graphml(text: str, path: Path, directed: bool | None) -> nx.Graph:
    if "<!ENTITY" in text:
        raise ValueError("it defines XML entities")
    text = re.sub(r"^\s*<\?xml[^>]*>", "", text)  # the encoding that it names no longer applies
    if not re.search(r"<(\w+:)?graph\s[^>]*edgedefault", text):
        kind = "directed" if _direction(str(path), None, directed) else "undirected"
        text = re.sub(r"<graph(?=[\s>])", f'<graph edgedefault="{kind}"', text)
    return nx.parse_graphml(text, force_multigraph=True)


def _gml(text: str, path: Path, directed: bool | None) -> nx.Graph:
    added = "" if re.search(r"\bmultigraph\s+\d", text) else " multigraph 1"  # or a parallel edge is an error
    if directed and not re.search(r"\bdirected\s+\d", text):  # by the format's rules, silence means undirected
        added += " directed 1"
    text = re.sub(r"\bgraph\s*\[", lambda match: match[0] + added + " ", text, count=1)
    return nx.parse_gml(text.encode("ascii", "xmlcharrefreplace").decode(), label=None)


@contextmanager
def _graphviz_messages() -> Iterator[Callable[[], str]]:
    """Graphviz prints the reason for a failure itself, past Python."""
    sys.stderr.flush()
    with tempfile.TemporaryFile() as log:
        saved = os.dup(2)
        os.dup2(log.fileno(), 2)
        try:
            yield lambda: (log.seek(0), log.read().decode(errors="replace").removeprefix("Error: "))[1]
        finally:
            os.dup2(saved, 2)
            os.close(saved)


def _dot(text: str, path: Path, directed: bool | None) -> nx.Graph:
    import pygraphviz  # scoring a reply must not load Graphviz

    with tempfile.TemporaryDirectory() as folder, _graphviz_messages() as messages:
        copy = Path(folder, "graph.dot")
        copy.write_text(re.sub(r'charset\s*=\s*"?[\w-]+"?', 'charset="utf-8"', text), encoding="utf-8")
        try:
            parsed = pygraphviz.AGraph(filename=str(copy))
        except ValueError as error:
            raise ValueError(messages() or "it is not DOT") from error

    def label(item: Any) -> str:
        return re.sub(r"\\[nlr]", " ", (item.attr.get("label") or "").replace("\\N", ""))

    graph = nx.MultiDiGraph() if parsed.is_directed() else nx.MultiGraph()
    graph.add_nodes_from((str(node), {"label": label(node)}) for node in parsed.nodes())
    for edge in parsed.edges():
        a, b = map(str, edge[::-1] if edge.attr.get("dir") == "back" else edge)
        relation = edge.attr.get("relation") or label(edge)
        graph.add_edges_from(
            [(a, b), (b, a)] if parsed.is_directed() and edge.attr.get("dir") == "both" else [(a, b)], label=relation
        )
    return graph


def _node_link(text: str, path: Path, directed: bool | None) -> nx.Graph:
    data = json.loads(text)
    key = "links" if "links" in data else "edges"
    if not isinstance(data.get("directed"), bool):
        data["directed"] = _direction(str(path), None, directed)
    data.setdefault("nodes", [])
    ids = {node["id"] for node in data["nodes"] if isinstance(node.get("id"), str | int)}
    if not ids and any(isinstance(edge["source"], str) for edge in data[key]):  # links by name, not by position
        data["nodes"] = [node | {"id": node.get("name", node.get("label"))} for node in data["nodes"]]
    data[key] = [{name: value for name, value in edge.items() if name != "key"} for edge in data[key]]
    return nx.node_link_graph(data | {"multigraph": True}, edges=key)


_DOCUMENTS = {
    ".graphml": ("GraphML", _graphml),
    ".xml": ("GraphML", _graphml),
    ".gml": ("GML", _gml),
    ".dot": ("DOT", _dot),
    ".gv": ("DOT", _dot),
    ".json": ("node-link JSON", _node_link),
}


def read_graph(path: Path, directed: bool | None = None, header: bool | None = None) -> EdgeList:
    suffix = path.suffix.lower()
    if suffix in TABLE_SUFFIXES:
        text = decoded(read_bytes(path, TABLE_BYTES), path).text
        if text.count("\n") > 2 * MOST_EDGES + 100 or (text.count("\n") > MOST_EDGES + 100 and "\n\n" not in text):
            raise VGCureError(f"{path} is over the limit of {MOST_EDGES:,} edges; split it.")
        return EdgeList.of(str(path), _direction(str(path), None, directed), tables.read_edges(text, path, header))
    if suffix not in _DOCUMENTS:
        raise VGCureError(f"Cannot tell the format of {path}; name it {', '.join((*TABLE_SUFFIXES, *_DOCUMENTS))}.")
    name, parse = _DOCUMENTS[suffix]
    text = decoded(read_bytes(path, DOCUMENT_BYTES), path).text
    try:
        graph = parse(text, path, directed)
    except VGCureError:
        raise
    except Exception as error:  # these parsers raise whatever their input happens to cause
        reason = f"no {error}" if isinstance(error, KeyError) else first_line(error)
        raise VGCureError(f"Cannot read {path} as {name} ({reason}); correct it, or export it again.") from error
    return from_networkx(graph, str(path), directed)


def read_inputs(given: GraphInput | Iterable[GraphInput], hints: Hints) -> dict[str, EdgeList]:
    """The user's files and networkx graphs, each under a name that is fit for the ``structure`` column."""
    items = [given] if isinstance(given, str | Path | nx.Graph) else list(given)
    if not items or not all(isinstance(item, str | Path | nx.Graph) for item in items):
        raise VGCureError("from_graphs holds something other than graphs; give files or networkx graphs.")
    found: dict[str, EdgeList] = {}
    for number, item in enumerate(items, 1):
        if isinstance(item, nx.Graph):
            graph, stem = from_networkx(item, f"graph {number}", hints.directed), f"graph{number}"
        else:
            graph, stem = read_graph(Path(item), *hints), Path(item).stem
        structure = re.sub(r"\W+", "_", stem)[:40]
        found[f"{structure}_{number}" if structure in found else structure] = graph
    return found
