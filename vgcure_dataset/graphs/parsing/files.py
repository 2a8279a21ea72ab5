"""Which parser a file goes to."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import networkx as nx

from ...core.support.errors import VGCureError, first_line
from ...core.support.tabular import decoded, read_bytes
from ..edge_list import EdgeList
from .attributes import from_networkx
from .dot import read_dot
from .edge_tables import read_table
from .hints import Hints
from .json_graphs import read_json
from .mermaid import read_mermaid
from .networkx_formats import read_gml, read_networkx_list, read_pajek, read_xml

GraphInput: TypeAlias = str | Path | nx.Graph
Parser: TypeAlias = Callable[[str, str, Hints], nx.Graph]

TABLE_BYTES = 500_000_000
DOCUMENT_BYTES = 100_000_000  # these formats are parsed whole, at many times their size in memory
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".edges", ".edgelist")
_DOCUMENTS = {
    ".graphml": ("GraphML", read_xml),
    ".xml": ("GraphML, GEXF or draw.io", read_xml),
    ".drawio": ("draw.io", read_xml),
    ".dio": ("draw.io", read_xml),
    ".gexf": ("GEXF", read_xml),
    ".gml": ("GML", read_gml),
    ".dot": ("DOT", read_dot),
    ".gv": ("DOT", read_dot),
    ".mmd": ("Mermaid", read_mermaid),
    ".mermaid": ("Mermaid", read_mermaid),
    ".net": ("Pajek", read_pajek),
    ".paj": ("Pajek", read_pajek),
    ".json": ("JSON", read_json),
    ".cyjs": ("JSON", read_json),
}
SUFFIXES = (*TABLE_SUFFIXES, *_DOCUMENTS)  # of the files that are read, besides any ".gz"
_TO_CSV = "convert it to a CSV of source,relation,target"
_NOT_READ = {  # by their suffixes: what they are, and how to convert them
    ".nt .nq .ttl .trig .n3 .rdf .owl .jsonld": ("RDF (N-Triples, Turtle or the like)", f"{_TO_CSV}, as with rdflib"),
    ".xlsx .xlsm .xls .ods .numbers": ("a workbook", "save it as CSV"),
    ".zip .tar .tgz .bz2 .xz .7z .zst .rar": ("an archive", "unpack it, and give the graph in it"),
    ".parquet .feather .arrow": ("a binary table", f"{_TO_CSV}, as with pandas"),
    ".jsonl .ndjson": ("JSON Lines", f"{_TO_CSV}, as with pandas"),
    ".mtx .npy .npz .mat": ("a matrix", "convert it to a CSV with one edge on each row"),
    ".adjlist .adj": ("an adjacency list", "convert it with networkx's read_adjlist and write_graphml"),
    ".pkl .pickle .gpickle": ("a pickle", "load it yourself, and save it with networkx's write_graphml"),
    ".sif .xgmml .cx .cx2 .cys": ("in one of Cytoscape's own formats", "export it from there as GraphML"),
    ".gephi .gdf": ("in one of Gephi's own formats", "export it from there as GEXF"),
    ".vsdx .vsd .gliffy": ("a Visio or Gliffy drawing", "open it in draw.io, and save it from there"),
    ".puml .plantuml .d2 .bpmn .excalidraw": ("a PlantUML, D2, BPMN or Excalidraw diagram", _TO_CSV),
    ".cypher .cql .sql .db .sqlite": ("a database or its script", f"export its edges, and {_TO_CSV}"),
    ".png .jpg .jpeg .svg .pdf": ("a picture", "put its graph file beside it, and use --pictures"),
}
_BY_CONTENT = {  # for such a file under the suffix of one that is read
    r"\A\{.*\}\n\{": ".jsonl",
    r"\A%%MatrixMarket": ".mtx",
    r"(?m)\A(?:#.*\n)*(?:@prefix |<\S+> <\S+> .* \.$)": ".nt",
}


def _unpacked_name(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def _not_read(path: Path, suffix: str) -> VGCureError:
    for suffixes, (what, remedy) in _NOT_READ.items():
        if suffix in suffixes.split():
            return VGCureError(f"{path} is {what}, which is not read; {remedy}.")
    return VGCureError(
        f"{path} is not in a format that is read; {_TO_CSV}, or to GraphML, GEXF, GML, DOT, Pajek or JSON."
    )


def _read_document(text: str, path: Path, name: str, parse: Parser, hints: Hints) -> EdgeList:
    try:
        graph = parse(text, str(path), hints)
    except VGCureError:
        raise
    except Exception as error:  # these parsers raise whatever their input happens to cause
        reason = f"no {error}" if isinstance(error, KeyError) else first_line(error)
        raise VGCureError(f"Cannot read {path} as {name} ({reason}); correct it, or export it again.") from error
    return from_networkx(graph, str(path), hints)


def read_graph(path: Path, hints: Hints) -> EdgeList:
    suffix = _unpacked_name(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise _not_read(path, suffix) if path.is_file() else VGCureError(f"{path} is not a file; check the path.")
    data = read_bytes(path, TABLE_BYTES if suffix in TABLE_SUFFIXES else DOCUMENT_BYTES)
    remedy = "give --encoding, or save it as UTF-8"
    text, encoding = decoded(data, path, hints.encoding, remedy)
    is_a_guess = encoding == "windows-1252" and not hints.encoding
    if is_a_guess and re.search(r"[À-ÿ]{4}", text):  # no Western name has such a run, and it would be drawn
        raise VGCureError(f"The encoding of {path} is not known; {remedy}.")
    if other := next((kind for start, kind in _BY_CONTENT.items() if re.match(start, text[:5000])), None):
        raise _not_read(path, other)
    if re.match(r"\s*(?:graph|flowchart) (?:LR|RL|TB|TD|BT)\b(?!\s*\{)", text[:5000]):
        suffix = ".mmd"
    if suffix in _DOCUMENTS:
        graph = _read_document(text, path, *_DOCUMENTS[suffix], hints)
    elif re.match(r"(?:#.*\n)*[^\s,;]+\s[^\s,;]+\s\{(?:'.*)?\}$", text[:5000], re.M):
        graph = _read_document(text, path, "a networkx edge list", read_networkx_list, hints)
    else:
        graph = read_table(text, path, hints)
    doubt = " (a guess; if names come out wrong, give --encoding)" if is_a_guess else ""
    return replace(graph, taken=[f"encoding: {encoding}{doubt}", *graph.taken])


def read_inputs(given: GraphInput | Iterable[GraphInput], hints: Hints) -> dict[str, EdgeList]:
    """The user's files and networkx graphs, each under a name that is fit for the ``structure`` column."""
    items = [given] if isinstance(given, str | Path | nx.Graph) or not isinstance(given, Iterable) else list(given)
    if not items or not all(isinstance(item, str | Path | nx.Graph) for item in items):
        raise VGCureError("from_graphs holds something other than graphs; give files or networkx graphs.")
    found: dict[str, EdgeList] = {}
    for number, item in enumerate(items, 1):
        if isinstance(item, nx.Graph):
            graph, stem = from_networkx(item, f"graph {number}", hints), f"graph{number}"
        else:
            graph, stem = read_graph(Path(item), hints), _unpacked_name(Path(item)).stem
        structure = re.sub(r"\W+", "_", stem)[:40]
        found[f"{structure}_{number}" if structure in found else structure] = graph
    return found
