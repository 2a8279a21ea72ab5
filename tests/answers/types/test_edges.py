import json

import pytest

from vgcure_dataset import score, strict_reward
from vgcure_dataset.answers import Edges
from vgcure_dataset.core import reasons
from vgcure_dataset.core.lists import write_lists

ROW = {"answer_type": "edges", "question": "Which edges does this graph have?", "answer": "[[E1, E2], [E2, E3]]"}
GRAPH = {"nodes": ["E1", "E2", "E3"], "edges": [["E1", "", "E2"], ["E2", "", "E3"]]}


def test_a_pair_of_invented_names_is_a_wrong_edge():
    replies = [ROW["answer"], "[[E1, E2], [E2, E3], [Foo, Bar]]"]
    assert score(ROW, replies[1]).value == pytest.approx(0.8)
    assert strict_reward(replies, **{name: [value] * 2 for name, value in ROW.items()}) == [1, 0]


@pytest.mark.parametrize("columns", [{"directed": True}, {"graph": json.dumps(GRAPH | {"directed": True})}])
def test_direction_counts_only_in_a_directed_graph(columns):
    one_reversed, both_ways = "[[E2, E1], [E2, E3]]", "E1 -> E2, E2 -> E1, E2 -> E3"
    assert [score(ROW, reply).value for reply in (one_reversed, both_ways)] == [1, 1]
    replies = (one_reversed, both_ways, "E2 <- E1, E2 -> E3")
    assert [score(ROW | columns, reply).value for reply in replies] == pytest.approx([0.5, 0.8, 1])
    result = score(ROW | columns, one_reversed)
    assert Edges().explain(result.parsed, result.gold, ROW | columns) == reasons.REVERSED


def directed_row(edges):
    nodes = list(dict.fromkeys(name for edge in edges for name in edge))
    graph = {"directed": True, "nodes": nodes, "edges": [[a, "", b] for a, b in edges]}
    return ROW | {"answer": write_lists(edges), "directed": True, "graph": json.dumps(graph)}


FLOW = [["Web server", "Paid?"], ["Paid?", "Web server 2"], ["Paid?", "DB (main)"]]
ARROWS = "\n".join(map(" -> ".join, FLOW))
FLOW_REPLIES = [
    json.dumps(FLOW),
    f"Here they are:\n```json\n{json.dumps(FLOW, indent=2)}\n```\nLet me know if you need more.",
    json.dumps({"edges": [{"source": a, "target": b, "label": "no"} for a, b in FLOW]}, indent=2),
    str(list(map(tuple, FLOW))),
    "[[webserver, PAID ?], [paid?, Web  Server2], [Paid?, db(main)]]",
    ARROWS,
    "The graph has 3 edges:\n1. **Web server** → **Paid?**\n2. Paid? → Web server 2 (yes)\n3. Paid? → DB (main).",
    "- Web server -> Paid? -> Web server 2\n- DB (main) <- Paid?",
    "Web server -[asks]-> Paid?\nPaid? -[yes]-> Web server 2\nPaid? -[no]-> DB (main)",
    "So Web server -> Paid?\nPaid? -> Web server 2 [yes]\nPaid? -> DB (main) too\n"
    "DB (main) -> none\nWeb server 2 -> no node",
    "Source -> Target\nWeb server 2 <- Paid? <- Web server\nDB (main) <- Paid? -> Web server 2",
    "[Web server -> Paid?, DB (main) <- Paid?, Web server 2 <- Paid?]",
    "Web server: Paid?\nPaid?: Web server 2, DB (main)",
    "```mermaid\ngraph TD\n  A[Web server] --> B{Paid?}\n  B -->|Yes| C([Web<br/>server 2])\n"
    '  B -->|No| D[("DB (main)")]\n```',
    'flowchart LR\n  w[Web server]:::big\n  p{{"Paid?"}}\n  w ==> p\n  p -- yes --> x(Web server 2)\n'
    "  p -. no .-> d[DB (main)]",
    'graph LR; web_server --> p["Paid?"]; p --> WebServer2 & d["DB (main)"]; style p fill:#f9f',
    'digraph G {\n  "Web server" -> "Paid?";\n  "Paid?" -> "Web server 2" [label="yes"];\n'
    '  "Paid?" -> "DB (main)" [label="no", color=red];\n}',
    'digraph {\n  node [shape=box];\n  a [label="Web\\nserver"];\n  b [shape=diamond, label="Paid?"];\n'
    '  c [label="Web server 2"]; d [label="DB (main)"];\n  b -> a [dir=back];\n  b -> {c d};\n}',
]


@pytest.mark.parametrize("reply", FLOW_REPLIES)
def test_edges_are_read_as_models_write_them(reply):
    assert sorted(score(directed_row(FLOW), reply).parsed) == sorted(FLOW)


@pytest.mark.parametrize(
    "reply",
    [
        json.dumps([*FLOW, ["the cache: (old)", "Web server 3"]]),
        ARROWS + "\nthe cache -> web servr",
        ARROWS + "\nWeb server three -> DB (main)",
        ARROWS.replace("DB (main)", "DB (main)\nE[web servr] --> Paid?"),
        f'digraph {{\n{ARROWS}\n"web servr" -> "Paid?" [label="x"];\n}}',
        ARROWS.replace("Web server -> ", "Web server <-> "),
    ],
)
def test_a_misread_name_or_a_second_arrowhead_is_a_wrong_edge(reply):
    result = score(directed_row(FLOW), reply)
    assert (result.parts["precision"], result.parts["recall"]) == (0.75, 1)


@pytest.mark.parametrize(
    "reply",
    [
        "graph LR\n  E1[check the claim] -->|not OK| E2{ }\n  E2 -.-> E3((end))",
        "graph LR\n  A[E1: check the claim] --> B[E2]\n  B --> C[E3]",
        "graph LR\n  E3[E1] --> E1[E2]\n  E1 --> E2[E3]",
        json.dumps([["E1", "E2"], ["E2", "E3"]], indent=2),
    ],
)
def test_a_tag_may_be_a_diagrams_id_or_its_label(reply):
    assert score(ROW | {"directed": True}, reply).value == 1


@pytest.mark.parametrize(
    "names",
    [
        ("A", "B", "I", "AB"),
        ("1", "2", "12", "1.2"),
        ("Yes", "No", "Answer", "node"),
        ("a -> b", "c, d", 'the "end"', "x[0]"),
        ("Zürich", "東京", "Москва", "C++"),
        ("graph", "label", "source", "X"),
    ],
)
def test_awkward_names_are_read_in_every_form(names):
    edges = [list(pair) for pair in zip(names, names[1:] + names[:1], strict=True)]
    replies = [
        write_lists(edges),
        f"The edges are:\n{json.dumps(edges)}",
        "\n".join(f"{a} -> {b}" for a, b in edges),
        "graph TD\n" + "\n".join(f'n{names.index(a)}["{a}"] --> n{names.index(b)}["{b}"]' for a, b in edges),
    ]
    assert [score(directed_row(edges), reply).parsed for reply in replies] == [edges] * len(replies)
