"""Mermaid and DOT in a reply, rewritten as plain arrows between names.

Both give a node a short id and a label, and join the ids. Graphviz's own parser is of no use here: replies are often
fragments, and scoring must not load it.
"""

import re
from itertools import pairwise

from .vocabulary import TOKEN, Vocabulary

_CODE = re.compile(r"-->|==>|-\.-|\S ?--- ?\S|\b(?:di)?graph\b[^\n{]{0,60}\{|\[ ?label ?=")
_ID = rf"(?<!\w)(?<!{TOKEN})(?:\w|{TOKEN}){{1,60}}+"
_ATTRIBUTE_LIST = r'\[\s*+\w++ ?=(?:"[^"]{0,200}"|[^\]"]){0,400}+\]'
_SHAPE = rf'({_ID})[\[({{][\[({{/\\]{{0,2}}+("[^"\n]{{1,200}}"|[^\[\](){{}}\n]{{1,200}}?)[/\\]?[\])}}]{{1,3}}+'
_EDGE_TEXT = re.compile(
    r"(?<=[-=>]) ?\|[^|\n]{0,200}\|"  # A -->|yes| B
    r"|(?<![-=.<])(?:--|==|-\.) ?(?![-=>.])[^\n>;]{1,80}?(?=-->|==>|\.->| ---)"  # A -- yes --> B
    r"|:::\w+"  # a class of styles
)
_LINE = r"<?-{1,5}+>?"


def _without_attributes(statement: re.Match[str]) -> str:
    """A DOT statement in Mermaid's form. Only a node's label and an edge's direction matter."""
    start, arrow, end, attributes = statement.group("start", "arrow", "end", "attributes")
    values = dict(re.findall(r'(\w+) ?= ?("[^"]*"|\w+)', attributes))
    if arrow:
        turned = {"both": "<->", "back": "<-"}.get(values.get("dir", "").strip('"'), arrow)
        return f"{start} {turned} {end}"
    return f"{start}[{values['label']}]" if "label" in values else start


def _as_mermaid(text: str) -> str:
    node = r'(?:"[^"\n]{1,200}"|(?<!\w)\w{1,60}+|\})'
    statement = rf"(?P<start>{node})(?: *+(?P<arrow>-[->]) *+(?P<end>{node}))? *+(?P<attributes>{_ATTRIBUTE_LIST})"
    return re.sub(r"<br ?/?>|\\n", " ", re.sub(statement, _without_attributes, text))


def _without_ids(text: str, vocabulary: Vocabulary) -> str:
    """Each id replaced by the name in its label. An id that is itself a name stays, unless its label is one too."""
    names = {}
    for node, label in re.findall(_SHAPE, text):
        label, inside = label.strip('" '), re.findall(TOKEN, label)
        if inside == [label] or not re.fullmatch(TOKEN, node):
            is_tagged = vocabulary.numbered and len(inside) == 1  # as in A[E4: send the order]
            names[node] = inside[0] if is_tagged else vocabulary.token(vocabulary.decode(label))
    return re.sub(_ID, lambda node: names.get(node[0], node[0]), re.sub(_SHAPE, r"\1", text))


def _one_for_each_end(statement: re.Match[str]) -> str:
    """``A -> {B C}`` and ``A & B --> C`` as two edges."""
    if not re.search("[&{]", statement[0]):
        return statement[0]
    parts = re.split(rf" ?({_LINE}) ?", statement[0])
    steps = zip(pairwise(re.findall(TOKEN, part) for part in parts[::2]), parts[1::2], strict=True)
    return "\n".join(f"{a} {arrow} {b}" for (starts, ends), arrow in steps for a in starts for b in ends)


def encoded_as_arrows(text: str, vocabulary: Vocabulary) -> str:
    r"""As ``vocabulary.encode``, and any diagram's code is left with nothing but its edges.

    >>> read("edges", "graph TD\n  a[Order] -->|no| b{Paid?}\n  b --> a", nodes=("Order", "Paid?"))
    [['Order', 'Paid?']]
    >>> read("edges", 'digraph { a [label="E1"]; a -> {E2 E3} [color=red] }')
    [['E1', 'E2'], ['E1', 'E3']]
    """
    if not _CODE.search(text):
        return vocabulary.encode(text)
    text = _EDGE_TEXT.sub("", _without_ids(vocabulary.encode(_as_mermaid(text)), vocabulary))
    text = re.sub(r"-\.{1,3}-|\.-(?=>)|==(?=>)", "--", re.sub(rf'"({TOKEN})"', r"\1", text))  # dotted or thick
    ends = rf"(?:\{{(?:[ ,;]*+{TOKEN})++[ ;]*+\}}|{TOKEN}(?: ?& ?{TOKEN}){{0,50}}+)"
    return re.sub(rf"{ends}(?: ?{_LINE} ?{ends})++", _one_for_each_end, text).replace(";", "\n")
