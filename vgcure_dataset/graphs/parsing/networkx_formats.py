"""GraphML, GEXF, GML and Pajek through networkx, which reads some files as another graph unless they are checked."""

import io
import re
from xml.etree import ElementTree

import networkx as nx

from ...core.support.errors import VGCureError
from . import drawio
from .attributes import HEADS
from .hints import Hints

_YED_HEADS = "yEd arrows"


def _nested(title: str) -> VGCureError:
    return VGCureError(f"{title} has nested graphs (nodes that hold other nodes); ungroup them, and export it again.")


def _with_defaults(graph: nx.Graph) -> nx.Graph:
    for _, _, data in graph.edges(data=True):
        data.update(graph.graph.get("edge_default", {}) | data)
    return graph


def _with_yed_arrows(root: ElementTree.Element) -> None:
    """yEd calls every graph directed, and shows its real direction by arrowheads, which networkx drops."""
    space = root.tag.removesuffix("graphml")
    for edge in root.findall(".//{*}edge"):
        if (arrows := edge.find(".//{*}Arrows")) is not None:
            heads = "".join("-" if arrows.get(end, "none") == "none" else ">" for end in ("source", "target"))
            ElementTree.SubElement(edge, f"{space}data", key=_YED_HEADS).text = heads
    ElementTree.SubElement(root, f"{space}key", {"id": _YED_HEADS, "attr.name": _YED_HEADS, "attr.type": "string"})


def _graphml(root: ElementTree.Element, title: str, hints: Hints) -> nx.Graph:
    if root.find(".//{*}node/{*}graph") is not None:
        raise _nested(title)
    elements = root.findall("{*}graph")
    if len(elements) > 1:
        raise VGCureError(f"{title} holds several graphs; put each in a file of its own.")
    if elements and "edgedefault" not in elements[0].attrib:
        elements[0].set("edgedefault", "directed" if hints.direction(title, None) else "undirected")
    _with_yed_arrows(root)
    declared = {key.get("id") for key in root.findall("{*}key")}
    for key in sorted({data.get("key", "") for data in root.findall(".//{*}data")} - declared):  # as Neo4j leaves some
        ElementTree.SubElement(root, "key", {"id": key, "attr.name": key, "attr.type": "string"})
    for element in (element for element in root.iter() if "{" not in element.tag):
        element.tag = f"{{{nx.readwrite.graphml.GraphML.NS_GRAPHML}}}{element.tag}"
    graph = nx.parse_graphml(ElementTree.tostring(root, "unicode"), force_multigraph=True)
    for _, _, data in _with_defaults(graph).edges(data=True):
        if (heads := data.pop(_YED_HEADS, None)) and graph.is_directed():
            data[HEADS] = tuple(end == ">" for end in heads)
    return graph


def _gexf(root: ElementTree.Element, title: str, hints: Hints) -> nx.Graph:
    if root.find(".//{*}node/{*}nodes") is not None or root.find(".//{*}node[@pid]") is not None:
        raise _nested(title)
    element, edges = root.find("{*}graph"), root.findall(".//{*}edge")
    if element is None:
        raise ValueError("it has no graph")
    usual = element.get("defaultedgetype") or ("directed" if hints.directed else "undirected")
    kinds = {edge.attrib.pop("type", usual) for edge in edges} or {usual}
    if len(kinds) > 1:
        hints.allow_mixed(title)
    element.set("defaultedgetype", "directed" if kinds == {"directed"} else "undirected")
    for edge in (edge for edge in edges if "kind" in edge.attrib):  # networkx drops it
        edge.set("label", edge.get("label") or edge.attrib["kind"])
    for part in root.iter():  # networkx knows only some of the format's namespaces, and needs nothing about looks
        space, _, tag = part.tag.rpartition("}")
        part.tag = tag if "viz" in space else f"{{http://www.gexf.net/1.2draft}}{tag}"
    return _with_defaults(nx.read_gexf(io.BytesIO(ElementTree.tostring(root))))


def read_xml(text: str, title: str, hints: Hints) -> nx.Graph:
    if "<!ENTITY" in text:
        raise ValueError("it defines XML entities")
    root = ElementTree.fromstring(re.sub(r"^\s*<\?xml[^>]*>", "", text))  # the encoding that it names is undone
    kind = root.tag.rpartition("}")[2]
    if kind in drawio.ROOTS:
        return drawio.read_drawio(root, title, hints)
    if kind not in ("graphml", "gexf"):
        raise VGCureError(f"{title} is XML of the kind <{kind}>, which is not read; export it as GraphML or GEXF.")
    return (_graphml if kind == "graphml" else _gexf)(root, title, hints)


def read_gml(text: str, title: str, hints: Hints) -> nx.Graph:
    added = "" if re.search(r"\bmultigraph\s+\d", text) else " multigraph 1"  # or a parallel edge is an error
    if hints.directed and not re.search(r"\bdirected\s+\d", text):  # by the format's rules, silence means undirected
        added += " directed 1"
    text = re.sub(r"\bgraph\s*\[", lambda match: match[0] + added + " ", text, count=1)
    text = re.sub(
        r'("[^"]*")|(?<=\s)[-+]?(?:NaN|Inf)\b', lambda found: found[1] or "NAN", text
    )  # as igraph spells them
    graph = nx.parse_gml(text.encode("ascii", "xmlcharrefreplace").decode(), label=None)
    if any(data.get("isGroup") for _, data in graph.nodes(data=True)):
        raise _nested(title)
    if graph.is_directed() and re.match(r'\s*Creator\s+"yFiles"', text):
        for _, _, data in graph.edges(data=True):
            data[HEADS] = tuple(end in data.get("graphics", {}) for end in ("sourceArrow", "targetArrow"))
    return graph


def read_networkx_list(text: str, title: str, hints: Hints) -> nx.Graph:
    """As ``write_edgelist`` gives by default: two names, and then a dictionary."""
    kind = nx.MultiDiGraph if hints.direction(title, None) else nx.MultiGraph
    return nx.parse_edgelist([line for line in text.split("\n") if not line.startswith("#")], None, create_using=kind)


def read_pajek(text: str, title: str, hints: Hints) -> nx.Graph:
    """networkx takes everything after the first heading of edges to be under it, so each section is read alone."""
    lines = "\n".join(line.strip() for line in text.split("\n") if line.strip() and not line.lstrip().startswith("%"))
    sections = [section.splitlines() for section in re.split(r"(?m)^(?=\*)", lines) if section.startswith("*")]
    heading, *listed = next((section for section in sections if section[0].lower().startswith("*vertices")), [""])
    if not (count := re.match(r"\S+\s+(\d{1,7})\b", heading)):
        raise ValueError("it has no *Vertices line with their number")
    labels = {str(number): str(number) for number in range(1, int(count[1]) + 1)}
    labels |= {
        found[1]: found[2] or found[3] for line in listed if (found := re.match(r'(\d+)\s+(?:"(.+?)"|(\S+))', line))
    }
    graph = nx.MultiDiGraph()
    graph.add_nodes_from((number, {"label": label}) for number, label in labels.items())
    for heading, *rows in sections:
        kind = heading.split()[0].lower()
        if rows and kind in ("*arcslist", "*edgeslist", "*matrix"):
            raise VGCureError(f"{title} has a {heading} section, which is not read; save it with *Arcs or *Edges.")
        if kind in ("*arcs", "*edges"):
            named = re.search(r'"(.+)"', heading)  # a network of several relations has a section for each
            for a, b, data in nx.parse_pajek(["*Vertices 0", "*Arcs", *rows]).edges(data=True):
                if a not in labels or b not in labels:
                    raise ValueError(f"the edge {a} {b} has a vertex that is not listed")
                own = {key: value for key, value in data.items() if len(key) > 3}  # shorter keys are about looks
                own |= {"label": data.get("l") or own.get("label") or (named and named[1])}
                graph.add_edges_from([(a, b, own | {HEADS: (False, kind == "*arcs")})])
    return graph
