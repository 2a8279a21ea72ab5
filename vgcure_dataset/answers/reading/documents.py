"""The documents in a reply: Mermaid, DOT, JSON or lines of edges. Each goes to its own parser."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from ...core.namesakes import MARK, marked, shown
from ...graphs.parsing import dot, json_graphs, mermaid
from ...graphs.parsing.attributes import HEADS, label_of, texts_of
from ...graphs.parsing.diagram import Diagram, shown_text
from ...graphs.parsing.headings import key_of
from .edge_lines import parse_lines, row_links
from .loose_json import loose_json
from .spelling import Spelling, key

LONGEST = 200_000  # characters: 300 edges in the wordiest JSON that we have seen take half of that
MOST_LINKS = 5_000  # in one document, which is more than every pair of 100 nodes
MOST_DOCUMENTS = 400
LONGEST_AS_LINES = 60_000  # characters

_FENCED = re.compile(r"(?:```++|^~~~++)(?:[ \t]*+[\w+-]++(?=[ \t]*[\n\[{]))?(.*?)(?:```++|^~~~++|\Z)", re.S | re.M)
_STARTS = {
    "DOT": dot.HEADER.pattern.removeprefix("(?i)"),
    "Mermaid": rf"(?:^|(?<=[:>{{`]))[ \t]*+(?={mermaid.HEADER.pattern})\w",
    "JSON": r"""\[\s*+[\[({]|\{\s*+(?:"[^"\n]*"|'[^'\n]*'|nodes|edges)\s*:""",
}
_START = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _STARTS.items()), re.M)
_RECORD = re.compile(r"""[\[({]\s*+(?:["']|E\d+,)""")
_WITHOUT_HEADER = {"DOT": re.compile(r"\[\s*label\s*="), "Mermaid": re.compile(r"-->|==>|-\.+-|[\w\])}] ?--- ?\w")}
_LABEL_KEYS = (  # the likeliest first
    r"(?:edge|link|arrow|relationship)?(?:label|text|value)|condition|weight|capacity|cost",
    r"rel|relation|relationship|predicate|name|description",
)


class Edge(NamedTuple):
    source: str
    target: str
    label: str = ""


class Document(NamedTuple):
    notation: str
    diagram: Diagram
    start: int
    end: int
    is_fenced: bool = False


@lru_cache(maxsize=256)
def _ends(keys: tuple[str, ...]) -> tuple[str, str] | None:
    """Of a head and a tail, which may mean either end, the source is the one that is written first."""
    ends = next(iter(json_graphs.possible_ends(keys)), None)
    if ends and key_of(ends[0]).startswith("head") and keys.index(ends[0]) > keys.index(ends[1]):
        return ends[1], ends[0]
    return ends


def _with_labels(nodes: list[dict[str, Any]], spelling: Spelling) -> list[dict[str, Any]]:
    """A node's text may be under any key, so the label is under the one that has the most of the picture's names."""
    texts = list(map(texts_of, nodes[:MOST_LINKS]))
    known = Counter(name for node in texts for name, text in node.items() if spelling.knows(text))
    usual = sum(spelling.knows(label_of(node) or str(node.get("id"))) for node in nodes[:MOST_LINKS])
    best = next((name for name, count in known.most_common(1) if count > usual), None)
    return [node | {"label": own.get(best)} for node, own in zip(nodes, texts, strict=False)] if best else nodes


def _from_json(data: Any, spelling: Spelling) -> Diagram:
    if isinstance(data, str):  # code in a field
        return next((code.diagram for code in _opened_in(data, spelling) if code.notation != "JSON"), Diagram())
    if not isinstance(data, list | dict):
        return Diagram()
    nodes, written = json_graphs.nodes_and_edges(data)
    if isinstance(data, dict) and not written and not nodes:
        if any(map(spelling.recognises, islice(data, 20))):  # each node with its neighbors
            lists = {name: others for name, others in data.items() if isinstance(others, list | dict)}
            for name, others in lists.items():
                written += [[name, *item] for item in others.items()] if isinstance(others, dict) else []
                written += [[name, other] for other in others] if isinstance(others, list) else []
        else:  # a wrapper, such as {"answer": ...}
            inner = (_from_json(value, spelling) for value in reversed(data.values()))
            return next((diagram for diagram in inner if diagram.links), Diagram())
    null = next(filter(spelling.knows, ("None", "null")), "")  # either may be a name without its quotes
    ids, edges = {str(node["id"]) for node in nodes if "id" in node}, []
    for edge in written[:MOST_LINKS]:
        if isinstance(edge, list) and not any(isinstance(cell, list | dict) for cell in edge):
            links = row_links([null if cell is None else str(cell) for cell in edge], spelling, ids)
            edges += [{"source": a, "target": b, **attributes} for a, b, attributes in links]
        elif isinstance(edge, str):
            links = parse_lines(edge, spelling, MOST_LINKS).links
            edges += [{"source": a, "target": b, **attributes} for a, b, attributes in links]
        elif isinstance(edge, dict):
            edges.append(edge)
    if not nodes and not any(_ends(tuple(edge)[:20]) for edge in edges[:20]):  # a list of nodes, given apart
        nodes, edges = edges, []
    nodes = _with_labels(nodes, spelling)
    diagram = json_graphs.parse_json(nodes, edges[:MOST_LINKS], lambda edge: _ends(tuple(edge)[:20]), MOST_LINKS)
    keys = {name for link in diagram.links for name in (*link.attributes, *texts_of(link.attributes))}
    ranks = ([name for name in sorted(keys) if re.fullmatch(rank, key_of(name))] for rank in _LABEL_KEYS)
    label_keys = next(filter(None, ranks), [])
    for link in diagram.links:
        link.attributes["label"] = next(filter(None, map(texts_of(link.attributes).get, label_keys)), "")
    return diagram


def _known_ends(diagram: Diagram, spelling: Spelling) -> int:
    ends = Counter(end for link in diagram.links for end in link[:2])
    return sum(count for end, count in ends.items() if spelling.recognises(_text(diagram, end, spelling)))


def _labels(diagram: Diagram) -> int:
    return sum(bool(link.attributes.get("label")) for link in diagram.links)


def _code(notation: str, text: str, spelling: Spelling) -> tuple[str, Diagram]:
    """Models also put names with spaces between arrows, and call that Mermaid or DOT."""
    most_links = min(MOST_LINKS, 100 + len(text) // 2)  # "a & b --> c & d" gives many links from few characters
    diagram = (dot.parse_dot if notation == "DOT" else mermaid.parse_mermaid)(text, most_links)
    known = _known_ends(diagram, spelling)
    if (diagram.faults or known < 2 * len(diagram.links)) and len(text) < LONGEST_AS_LINES:
        lines = parse_lines(text, spelling, MOST_LINKS)
        if (_known_ends(lines, spelling), _labels(lines)) > (known, _labels(diagram)):
            return "lines", lines
    return notation, diagram


def _closing_brace(text: str, start: int) -> int:
    depth = 0
    for sign in re.compile(r'"(?:[^"\\\n]|\\.)*+"|[{}]').finditer(text, start):
        depth += {"{": 1, "}": -1}.get(sign[0], 0)
        if depth == 0 and sign[0] == "}":
            return sign.end()
    return len(text)


def _opened_in(text: str, spelling: Spelling, end: int = 0) -> Iterator[Document]:
    """The documents that a header or a bracket opens, from ``end`` on."""
    while opening := _START.search(text, end):
        notation, start = opening.lastgroup or "", opening.start()
        if notation == "JSON":
            is_in_a_label = re.search(r"(?:\w|-> ?|→ ?)$", text[max(0, start - 3) : start])  # as in a[[Label]]
            data, end = loose_json(text, start)
            yield Document(notation, Diagram() if is_in_a_label else _from_json(data, spelling), start, end)
            continue
        if notation == "DOT":
            end = _closing_brace(text, start)
        else:
            following = re.compile(rf"(?m)^[ \t]*{mermaid.HEADER.pattern}|</answer>").search(text, opening.end())
            end = following.start() if following else len(text)
        yield Document(*_code(notation, text[start:end], spelling), start, end)


def _records(text: str, spelling: Spelling) -> Diagram:
    """Edges as lists or objects with no list round them."""
    records: list[Any] = []
    end = 0
    while len(records) < MOST_LINKS and (opening := _RECORD.search(text, end)):
        record, end = loose_json(text, opening.start())
        records += [record] if isinstance(record, dict) or len(record) <= 3 else []
    return _from_json(records, spelling)


def _in_block(text: str, spelling: Spelling, with_lines: bool) -> list[Document]:
    opened = list(islice(_opened_in(text, spelling), MOST_DOCUMENTS))
    found = [document for document in opened if document.diagram.links or document.diagram.nodes]
    if any(_known_ends(document.diagram, spelling) or document.notation != "JSON" for document in found):
        return found
    readings = [_code(name, text, spelling) for name, sign in _WITHOUT_HEADER.items() if sign.search(text)][:1]
    if with_lines:
        start = text[:LONGEST_AS_LINES]
        readings += [] if readings else [("lines", parse_lines(start, spelling, MOST_LINKS))]
        readings += [] if _known_ends(readings[0][1], spelling) > 2 else [("JSON", _records(start, spelling))]
    for notation, diagram in sorted(readings, key=lambda reading: -_known_ends(reading[1], spelling)):
        if diagram.links and 2 * _known_ends(diagram, spelling) >= len(diagram.links):
            return [Document(notation, diagram, 0, len(text))] if with_lines or notation != "lines" else found
    return found


def documents(reply: str, spelling: Spelling, with_lines: bool) -> list[Document]:
    """Those in fences and after them or, failing that, those in the bare reply. One may use an earlier one's ids."""
    found = [
        document._replace(start=fence.start(), end=fence.end(), is_fenced=True)
        for fence in islice(_FENCED.finditer(reply), MOST_DOCUMENTS)
        for document in _in_block(fence[1], spelling, with_lines)
    ]
    if not any(document.diagram.links for document in found):
        found = _in_block(reply, spelling, with_lines)
    else:
        found += islice(_opened_in(reply, spelling, found[-1].end), MOST_DOCUMENTS)
    declared: dict[str, dict[str, Any]] = {}
    for document in found:
        declared |= {name: node for name, node in document.diagram.nodes.items() if label_of(node) not in (None, name)}
        ends = {end for link in document.diagram.links for end in link[:2]}
        document.diagram.nodes |= {end: declared[end] for end in ends & declared.keys()}
    return [document for document in found if document.diagram.links]


def _text(diagram: Diagram, node: str, spelling: Spelling) -> str:
    """What a node shows. Where the picture's names are tags, one may be the id, or stand in a longer label."""
    label = label_of(diagram.nodes.get(node, {})) or node
    if not spelling.numbered or spelling.knows(label):
        return label
    tags = [node] if spelling.knows(node) else spelling.tags_in(label) * (label != node)
    return tags[0] if len(tags) == 1 else label


def _names(diagram: Diagram, spelling: Spelling) -> dict[str, str]:
    """A name for each id. Namesakes are numbered, unless the reply can only name them."""
    ids = dict.fromkeys(end for link in diagram.links for end in link[:2])
    typed = {node: _text(diagram, node, spelling) for node in ids}
    texts = {node: spelling.spelt(shown(text)) for node, text in typed.items()}
    texts = {node: text if spelling.knows(text) else shown_text(text) or text for node, text in texts.items()}
    has_id = {node for node in ids if MARK.search(node) or key(node) != key(typed[node])}
    if spelling.numbered:
        return texts
    apart = Counter(texts[node] for node in has_id)
    counts, seen, names = Counter(texts.values()), Counter[str](), {}
    for node, text in texts.items():
        seen[text] += 1
        is_one_of_several = apart[text] and (counts[text] > 1 or any(map(MARK.search, spelling.nodes_for(text))))
        names[node] = marked(text, seen[text]) if is_one_of_several else text
    return names


def edges_of(diagrams: Sequence[Diagram], spelling: Spelling) -> list[Edge]:
    """The edges of the parts of one diagram, between names. A line with two heads, or none, is an edge each way."""
    whole = Diagram()
    for part in diagrams:  # an id that a later part gives to another label is another node
        ids = {end: end for link in part.links for end in link[:2]}
        for node in ids:
            if node in whole.nodes and _text(whole, node, spelling) != _text(part, node, spelling):
                ids[node] = f"{node} {len(whole.nodes)}"
            whole.nodes[ids[node]] = {"label": _text(part, node, spelling)}
        whole.links += [link._replace(source=ids[link.source], target=ids[link.target]) for link in part.links]
    names, edges = _names(whole, spelling), []
    for source, target, attributes in whole.links[:MOST_LINKS]:
        at_source, at_target = attributes.get(HEADS, (False, True))
        weight = spelling.numbered and (attributes.get("weight") or attributes.get("capacity"))  # as DOT may give it
        label = shown_text(attributes.get("label") or str(weight or ""))
        edges += [Edge(names[source], names[target], label)] if at_target or not at_source else []
        edges += [Edge(names[target], names[source], label)] if at_source or not at_target else []
    return edges
