"""The parsers of Mermaid, DOT and JSON, and what they make of a picture's graph file."""

import html
import json
from collections import Counter
from pathlib import Path

import pygraphviz
import pytest
from helpers import outside_data, read_lines
from hypothesis import given, settings
from hypothesis import strategies as st
from transcription_forms import as_dot, as_mermaid

from vgcure_dataset.core.support.errors import VGCureError
from vgcure_dataset.graphs.parsing import read_graph
from vgcure_dataset.graphs.parsing.attributes import HEADS
from vgcure_dataset.graphs.parsing.dot import parse_dot
from vgcure_dataset.graphs.parsing.mermaid import parse_mermaid
from vgcure_dataset.suites.pictures.folder import PictureOptions

ARROWS = {(False, True): ">", (True, True): "<>", (False, False): "-"}


def texts(diagram):
    return {node: attributes.get("label", node) for node, attributes in diagram.nodes.items()}


def links(diagram):
    return [(source, target, attributes["label"]) for source, target, attributes in diagram.links]


def written(diagram):
    shown = texts(diagram)
    return " | ".join(f"{shown[a]} {own['label']}{ARROWS[own[HEADS]]} {shown[b]}" for a, b, own in diagram.links)


@pytest.mark.parametrize(
    ("code", "wanted"),
    [
        ("A-->B --- C <-.-> D ===> E --o F ~~~ G", "A > B | B - C | C <> D | D > E | E > F"),
        (
            'A-- a-b -->B== c ==>C-. d .->D -->|"e|f"| E -- "g --> h" --- F',
            "A a-b> B | B c> C | C d> D | D e|f> E | E g --> h- F",
        ),
        ("A & B[b]:::big --> C & D", "A > C | A > D | b > C | b > D"),
        (r"A(((a)))-->B{{b}}-->C>c]-->D[\d/]-->E[(e)]-->F[[f]]", "a > b | b > c | c > d | d > e | e > f"),
        (
            'A["`**a** _b_`"] --> B["#quot;c#quot; &lt; #9829;<br/>d"] --> C[fa:fa-car e;f]',
            'a b > "c" < ♥ d | "c" < ♥ d > e;f',
        ),
        ('A@{ shape: diam, label: "a, b" } e1@--> B\ne1@{ animate: true }', "a, b > B"),
        ("subgraph s [T]\ndirection LR\nstep-1 --> a.b\nend\nendless --> classic", "step-1 > a.b | endless > classic"),
        ('%% A --> Z\nA -->\n B\nclassDef c fill:#f9f;\nclick A "a;b"\nA[one]; A[two\nlines]', "two lines > B"),
        ("A[f(x) of a[i]] --> B(g (y))", "f(x) of a[i] > g (y)"),
    ],
)
def test_mermaid(code, wanted):
    diagram = parse_mermaid(f'---\ntitle: a --> b\n---\n%%{{init: {{\n"a": 1}}}}%%\nflowchart TD\n{code}')
    assert (written(diagram), diagram.faults, diagram.obstacles) == (wanted, [], [])
    assert diagram.nodes.keys() == {end for link in diagram.links for end in link[:2]} | (
        {"G"} if "~" in code else set()
    )


def test_real_flowcharts_are_read_as_mermaid_itself_reads_them():
    def shown(text):
        return " ".join(html.unescape(text).split())

    for chart in read_lines(outside_data("VGCURE_DIAGRAMS") / "flowvqa.jsonl"):
        diagram = parse_mermaid(chart["mermaid"])
        assert texts(diagram) == {node: shown(text) for node, text in chart["nodes"].items()}
        assert (links(diagram), diagram.faults) == ([(a, b, shown(label)) for a, b, label in chart["edges"]], [])


LABELS = st.text("ab é東-><|&;:%[](){}\"'/.#=", min_size=1, max_size=12).map(lambda text: " ".join(text.split()))


@settings(max_examples=60)
@given(LABELS.filter(bool), LABELS)
def test_any_quoted_label_comes_through(text, label):
    nodes, edges = {"a": text, "b": "x"}, [("a", "b", label)]
    for diagram in (parse_mermaid(as_mermaid(nodes, edges)), parse_dot(as_dot(nodes, edges))):
        assert (texts(diagram), links(diagram), diagram.faults) == (nodes, edges, [])


IDS = st.sampled_from(["a", "b:n", '"a"', "c, d", "1.5", '"x y"', "é", '"no" + "de"'])
ATTRIBUTES = st.sampled_from(["", " [label=p]", '[color=red; label="q r"][x=1]'])
DEFAULTS = st.sampled_from(["node [label=n]", "edge [label=e]", "rankdir=LR", "/* a -> z */", "// a -> z\n"])


def statements(ends):
    chains = st.builds(lambda names, own: " -> ".join(names) + own, st.lists(ends, min_size=1, max_size=3), ATTRIBUTES)
    return st.lists(chains | DEFAULTS, max_size=4).map("\n".join)


@settings(max_examples=60)
@given(statements(IDS | statements(IDS).map("{{{}}}".format)))
def test_dot_is_read_as_graphviz_reads_it(body):
    text = f'digraph G {{ node [label="\\N"]; {body} }}'
    ours, theirs = parse_dot(text), pygraphviz.AGraph(string=text, strict=False)
    assert (texts(ours), ours.faults) == (
        {node: node.attr["label"].replace("\\N", node) or node for node in theirs},
        [],
    )
    assert Counter(links(ours)) == Counter((*edge, edge.attr.get("label") or "") for edge in theirs.edges())


def truth(name, content, **options):
    Path(name).write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    graph = read_graph(Path(name), PictureOptions(keep_names=True, directed=True, **options))
    return sorted((graph.names[a], label, graph.names[b]) for a, label, b in graph.among(range(len(graph.names))))


NODES = [{"id": 1, "label": "A"}, {"id": 2, "label": "B"}]
EDGE = {"source": 1, "target": 2}
UNSURE = {"nodes": NODES, "edges": [EDGE | {"relationship_type": "follows", "relationship_value": "Yes"}]}
PEOPLE = [{"id": 1, "label": "Person", "name": "Ada"}, {"id": 2, "label": "Person", "name": "Bo"}]
HEAD_AND_TAIL = [{"head": "B", "tail": "A"}]
CLUSTERED = "subgraph cluster_0 { B } A -> B [lhead=cluster_0] }"


@pytest.mark.parametrize(
    ("name", "content", "columns", "wanted"),
    [
        ("a.dot", 'digraph { a [label="R&amp;D"]; a -> B [label="&lt;1"] }', None, ("R&D", "<1", "B")),
        ("a.dot", "digraph { A -> B [relation=hidden, tooltip=hidden] }", None, ("A", "", "B")),
        ("a.dot", f"digraph {{ {CLUSTERED}", None, ("A", "", "B")),  # without `compound`, it ends at the node
        ("a.dot", "strict digraph { A -> B; A -> B [label=Yes] }", None, ("A", "Yes", "B")),
        (
            "a.dot",
            "digraph { A -> B [dir=both, arrowtail=odiamond]; B -> A [color=transparent] }",
            None,
            ("A", "", "B"),
        ),
        ("a.dot", "digraph { A -> B [headlabel=many, taillabel=one] }", None, ("A", "one many", "B")),
        ("a.json", {"nodes": NODES, "edges": [EDGE | {"arrows": {"from": True}}]}, None, ("B", "", "A")),
        ("a.json", {"nodes": NODES, "edges": [EDGE | {"markerStart": {"type": "arrow"}}]}, None, ("B", "", "A")),
        ("a.mmd", "graph LR\nA -->|Yes| B", "source,relationship_value,target", ("A", "Yes", "B")),
        ("a.txt", "graph LR\r\na[End] --> b[End]\r\n", None, ("End ‹1›", "", "End ‹2›")),
        ("a.json", [["A", "B"]], None, ("A", "", "B")),
        ("a.json", [["A", "B", "Yes"]], "1,3,2", ("A", "Yes", "B")),
        ("a.json", {"nodes": NODES, "edges": [EDGE | {"label": "Yes", "relation": "x"}]}, None, ("A", "Yes", "B")),
        ("a.json", {"nodes": [{"id": 1, "text": "A"}, NODES[1]], "edges": [EDGE]}, None, ("A", "", "B")),
        ("a.json", UNSURE, "source,relationship_value,target", ("A", "Yes", "B")),
        ("a.json", UNSURE, "source,target", ("A", "", "B")),
        ("a.json", HEAD_AND_TAIL, "tail,head", ("A", "", "B")),
    ],
)
def test_a_pictures_file_is_read_as_it_is_drawn(name, content, columns, wanted):
    assert truth(name, content, columns=columns) == [wanted]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.dot", f"digraph {{ compound=true; {CLUSTERED}", "an arrow at the cluster cluster_0"),
        ("a.dot", "digraph {\n a -> b\n b -> ? }", "line 3 is not valid"),
        ("a.dot", "digraph { a -> b", "closing brace"),
        ("a.mmd", "graph LR\nsubgraph s\nB\nend\nA --> s", "an arrow at the subgraph s"),
        ("a.mmd", "graph LR\nA --> B\nB[oops --> C", "line 3 is not valid"),
        ("a.mmd", "graph LR\nA --> B --- C", "both directed and undirected"),
        ("a.mmd", "sequenceDiagram\nA->>B: hi", "not a Mermaid flowchart"),
        ("a.json", {"nodes": NODES, "edges": [EDGE, {"source": 2, "target": 3}]}, "the id 3, which is not declared"),
        ("a.json", {"nodes": [*NODES, {"id": 2, "label": "C"}], "edges": [EDGE]}, "an id of its own"),
        ("a.json", UNSURE, "text under relationship_type, relationship_value; give --columns"),
        ("a.json", HEAD_AND_TAIL, "--columns 'tail,head' if they point to the head"),
        ("a.json", [["A", "B", "Yes"]], "--columns"),
        ("a.json", [{"source": "A", "target": ["B", "C"]}], "a list for an end"),
        ("a.json", [["A\ud83d", "B"]], "Cannot read a.json"),
        ("a.json", {"nodes": PEOPLE, "edges": [EDGE]}, "repeated labels and distinct names"),
    ],
)
def test_what_the_picture_may_show_otherwise_is_refused(name, content, cause):
    with pytest.raises(VGCureError) as refused:
        truth(name, content)
    assert cause in str(refused.value)


@pytest.mark.parametrize("label", [{"label": ""}, {"label": " "}, {"label": None}, {}])
def test_a_blank_label_is_noted(label):
    Path("a.json").write_text(json.dumps({"nodes": [NODES[0], {"id": 2} | label], "edges": [EDGE]}))
    graph = read_graph(Path("a.json"), PictureOptions(directed=True))
    assert graph.unlike_its_drawing == "the node 2, which shows no text"
