"""Mermaid's flowcharts. Mermaid's own parser is JavaScript, and gives nothing for a text with one bad line."""

import re
from functools import cache

import networkx as nx

from ...core.support.errors import VGCureError
from ..edge_list import MOST_EDGES
from .attributes import HEADS
from .diagram import Attributes, Diagram, shown_text
from .hints import Hints

HEADER = re.compile(
    r"(?:flowchart(?:-elk)?|graph)(?:[ \t]++(?:T[BD]|BT|LR|RL|[<>^v])(?!\w)(?!\s*\{)|[ \t]*+(?=[;\n])(?!\s*\{))"
)
_FRONT_MATTER = re.compile(r"\s*+(?:```\w*\s++)?(?:---[ \t]*\n.*?\n[ \t]*---[ \t]*\n)?", re.S)
_BETWEEN = re.compile(r"(?:[\s;]++|%%\{(?s:.*?)(?:\}%%|\Z)|%%.*|```)*+")
_STYLING = re.compile(
    r"accDescr\s*\{[^}]*\}?|acc(?:Title|Descr)\s*:.*|direction[ \t]+\w\w\b|end[ \t]*(?=[;\n]|%%|\Z)"
    r'|(?:style[ \t]++(?P<styled>\w\S*)|(?:classDef|class|linkStyle|click)[ \t]++(?=\w))(?:"[^"\n]*"|[^;\n])*+'
)
_SUBGRAPH = re.compile(r'subgraph\b[ \t]*+((?:"[^"]*"|[^\[;\n])*+)(?:\[("[^"]*"|[^\]\n]*)\])?')
_ID = re.compile(r"""[ \t]*+("[^"\n]++"|(?:[^\s\[\](){}<>|;:@"=~.&→-]|\.(?!\.*-)|-(?![->.\s])|:(?!:)|(?<=\w)&)++)""")
_SHAPES = {  # the longest opening first
    "(((": r"\)\)\)",
    "(-": r"-\)",
    "((": r"\)\)",
    "([": r"\]\)",
    "[[": r"\]\]",
    "[(": r"\)\]",
    "{{": r"\}\}",
    "[/": r"[/\\]\]",
    "[\\": r"[/\\]\]",
    "[": r"\]",
    "(": r"\)",
    "{": r"\}",
    ">": r"\]",
}
_OPENING = re.compile(r"[ \t]*+(?=[\[({>])")
_AFTER_A_NODE = r"(?=[ \t]*+(?:[;\n]|&[ \t]|:::|%%|@\{|\Z|(?:\w++@)?[<xo]?(?:--|==|-\.|->|~~~)))"
_UNCLOSED = re.compile(r"""[\[({/"]++([^\n]{1,500}?)["/\])}]*+(?=[ \t]*-->)""")
_DATA = re.compile(r'@\{((?:"[^"]*"|[^"{}])*+)\}')
_DATA_FIELD = re.compile(r"""(\w++)"?\s*:\s*("[^"]*"|'[^']*'|[^,\n]*)""")
_TEXTLESS = re.compile(r"(?:sm|small|f|filled|fr|framed|cross|crossed)-circ\w*|start|stop|junction|fork|join|summary")
_CLASS = re.compile(r":::\w++(?:-\w++)*+")
_AND = re.compile(r"[ \t]*&")
_TEXT = r'\s*+("[^"]*+"\s*|[^\n]{1,500}?)'
_LINK = re.compile(
    r"\s*+(?:(?P<id>\w++)@)?(?P<start>[<xo])?(?P<line>-{2,}+[xo>]|-{3,}+|={2,}+[xo>]|={3,}+|-?\.++-[xo>]?|~{3,}+"
    rf"|--{_TEXT}(?:--++[xo>]|---++)|=={_TEXT}(?:==++[xo>]|===++)|-\.{_TEXT}\.++-[xo>]?|->|(?<=<)--)"
    r'(?:[ \t]*+\|(?P<label>[ \t]*"[^"]*+"[ \t]*|[^|\n]*+)\|)?\s*+'
)
_END = re.compile(r"[ \t]*+(?:[;\n]|%%|\Z)")


def _text(label: str) -> str:
    """What a label shows."""
    label = label.strip()
    label = label[1:-1] if len(label) > 1 and label[0] == label[-1] == '"' else label
    if len(label) > 1 and label[0] == label[-1] == "`" and "`" not in label[1:-1]:  # a Markdown string
        label = label[1:-1]
        for _ in ("bold", "italic"):
            label = re.sub(r"(?<!\w)(\*\*?|__?)(?=\S)([^\n]{1,200}?)(?<=\S)\1(?!\w)", r"\2", label)
    label = re.sub(r"(?!(?<=&)#[\dx])#(\w+);", lambda code: f"&{'#' * code[1].isdigit()}{code[1]};", label)
    return shown_text(re.sub(r"\bfa[bklrs]?:fa-[\w-]+", "", label))


@cache
def _shape(opening: str) -> re.Pattern[str]:
    """Models often leave out the quotes that brackets in a label need, so a shape may also end where the node does."""
    closing = _SHAPES[opening]
    valid = rf'(\s*"[^"]*+"\s*|[^\[\](){{}}"]{{0,500}}?){closing}{_AFTER_A_NODE}'
    return re.compile(rf"{re.escape(opening)}(?:{valid}|((?:(?!-->).){{1,500}}?){closing}{_AFTER_A_NODE})")


class _Parser:
    def __init__(self, text: str, most_links: int) -> None:
        self.text, self.position, self.diagram = text, 0, Diagram(most_links)
        self.subgraphs: dict[str, str] = {}
        self.link_ids: set[str] = set()

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.position):
            self.position = match.end()
        return match

    def label(self) -> str | None:
        for opening in _SHAPES:
            if self.text.startswith(opening, self.position) and (shape := self.take(_shape(opening))):
                return _text(shape[1] or shape[2] or "")
        self.diagram.note_fault(self.text, self.position)
        unclosed = self.take(_UNCLOSED)
        return unclosed and _text(unclosed[1])

    def node(self) -> str | None:
        if not (name := self.take(_ID)):
            return None
        attributes: Attributes = {}
        self.take(_CLASS)
        if self.take(_OPENING):
            attributes["label"] = self.label()
            if attributes["label"] is None:
                return None
        self.take(_CLASS)
        if data := self.take(_DATA):
            fields = {key: value.strip().strip("'") for key, value in _DATA_FIELD.findall(data[1])}
            if _TEXTLESS.fullmatch(_text(fields.get("shape", ""))):
                fields["label"] = ""
            attributes |= {"label": _text(fields["label"])} if "label" in fields else {}
        self.take(_CLASS)
        node = name[1].strip('"')
        if node not in self.link_ids:
            self.diagram.nodes.setdefault(node, {}).update(attributes)
        return node

    def nodes(self) -> list[str]:
        """``A & B``; nothing if any of them is not valid."""
        found = [self.node()]
        while found[-1] and self.take(_AND):
            found.append(self.node())
        return list(dict.fromkeys(filter(None, found))) if found[-1] else []

    def statement(self) -> bool:
        """Whether it was valid. A chain keeps the links before its fault."""
        if styling := self.take(_STYLING):
            if styling["styled"] and styling["styled"] not in self.link_ids:  # Mermaid draws it, even if it is new
                self.diagram.nodes.setdefault(styling["styled"], {})
            return True
        if subgraph := self.take(_SUBGRAPH):
            self.subgraphs[_text(subgraph[1])] = _text(subgraph[2] or subgraph[1])
            return True
        sources = self.nodes()
        while sources and not self.diagram.is_hopeless and (link := self.take(_LINK)):
            targets, line = self.nodes(), link["line"]
            self.link_ids.add(link["id"])
            label = next(filter(None, link.groups()[:2:-1]), "")
            heads = (link["start"] is not None, line[-1] in "xo>")
            if not line.startswith("~"):  # an invisible link, for the layout
                self.diagram.join(sources, targets, {"label": _text(label), HEADS: heads})
            sources = targets
        return bool(sources and _END.match(self.text, self.position))

    def parse(self) -> Diagram:
        for preamble in (_FRONT_MATTER, _BETWEEN):
            self.take(preamble)
        if not self.take(HEADER):
            self.diagram.obstacles.append("is not a Mermaid flowchart; only `flowchart` and `graph` are read")
        while self.take(_BETWEEN) and self.position < len(self.text) and not self.diagram.is_hopeless:
            if HEADER.match(self.text, self.position):
                self.diagram.obstacles.append("holds several graphs; put each in a file of its own")
            if not self.statement():
                self.diagram.note_fault(self.text, self.position)
                self.take(re.compile(".*"))
        ends = {end for link in self.diagram.links for end in link[:2]}
        for name, title in self.subgraphs.items():
            self.diagram.nodes.pop(name, None)
            if name in ends:
                self.diagram.nodes[name] = {"label": title}
                self.diagram.obstacles.append(f"has an arrow at the subgraph {name}; join it to a node instead")
        return self.diagram


def parse_mermaid(text: str, most_links: int = MOST_EDGES) -> Diagram:
    """The nodes and links of a flowchart.

    >>> chart = parse_mermaid("graph LR; a[Order] --> b{Paid?} -- no --> a & c")
    >>> [(source, target, attributes["label"]) for source, target, attributes in chart.links]
    [('a', 'b', ''), ('b', 'a', 'no'), ('b', 'c', 'no')]
    """
    return _Parser(re.sub(r"\r\n?", "\n", text), most_links).parse()


def read_mermaid(text: str, title: str, hints: Hints) -> nx.Graph:
    diagram = parse_mermaid(text)
    if diagram.obstacles:  # another kind of diagram has faults too, which would explain less
        raise VGCureError(f"{title} {diagram.obstacles[0]}.")
    return diagram.as_networkx(title)
