"""A right transcription scores 1 whatever its form, and a wrong one less. The replies are model-written."""

import html
import json

import pytest
from helpers import DATA, outside_data, read_lines
from hypothesis import given, settings
from hypothesis import strategies as st
from transcription_forms import FORMS, WITH_IDS, as_arrows, as_dot, as_json, as_mermaid, as_pairs, row_of, shuffled

from vgcure_dataset import score
from vgcure_dataset.answers import LabelledEdges
from vgcure_dataset.answers.types.edges import stated_edges
from vgcure_dataset.core import reasons

TEXTS = ("Start", "User: log in", "Password correct?", "Wait 30 days", "Output: bill", "Assistant", "End", "End")
NODES = dict(zip("suqwoaef", TEXTS, strict=True))
EDGES = [(*ends, {"qw": "No", "qo": "Yes"}.get(ends, "")) for ends in ("su", "uq", "qw", "qo", "we", "oa", "af")]
ROW = row_of(NODES, EDGES, labelled=True)
MERMAID, DOT, JSON, PAIRS, ARROWS = RIGHT = [form(NODES, EDGES) for form in FORMS]
CODE = MERMAID.strip("`").removeprefix("mermaid\n")
WRONG = as_mermaid(NODES, [("u", "s", ""), *EDGES[1:]])
TRIPLES = [(NODES[a], NODES[b], label) for a, b, label in EDGES]


def each(form, separator="\n"):
    return separator.join(form.format(*triple) for triple in TRIPLES)


REPLIES = {
    **{form.__name__: reply for form, reply in zip(FORMS, RIGHT, strict=True)},
    "prose round a fence": f"Here:\n{MERMAID}\nStart -> User: log in comes first. On No we wait, then End.",
    "prose round bare code": f"Here is the code:\n{CODE}\nThis shows the flow from Start to End.",
    "no header": CODE.partition("\n")[2],
    "reasoning": f"<think>{WRONG}</think><answer>{CODE}</answer>",
    "second thoughts": f"{WRONG}\nOops. Final answer:\n{PAIRS}",
    "twice": f"{MERMAID}\nOr as DOT:\n```dot\n{DOT}\n```",
    "an excerpt": f"{MERMAID}\nNote the decision:\n```\nq -->|No| w\n```",
    "two parts": f"{as_mermaid(NODES, EDGES[:3])}\nAnd the rest:\n{as_mermaid(NODES, EDGES[3:])}",
    "nodes apart": "".join(f"```json\n{json.dumps(part)}\n```\n" for part in json.loads(JSON).values()),
    "wrapped": json.dumps({"reasoning": "I looked.", "flowchart": json.loads(JSON)}),
    "code in a field": json.dumps({"mermaid": CODE}),
    "the sample": f'In the form [["X", "Y", "label"], ["X", "Z", ""]]:\n{PAIRS}',
    "runs on": f'{PAIRS}\nUser: Thanks.\nAssistant: [["Start", "End"]]',
    "a bad line": MERMAID.replace("s --> u", "s --> u\n  ???[[ oops"),
    "a lost comma": JSON.replace('"id": "q",', '"id": "q"'),
    "a lost bracket": PAIRS.replace('log in"],', 'log in",', 1),
    "Python": str(TRIPLES),
    "no quotes": f"[{each('[{}, {}, {}]', ', ')}]",
    "label between": json.dumps([(a, label, b) for a, b, label in TRIPLES]),
    "JSON Lines": each('{{"from": "{}", "to": "{}", "condition": "{}"}}'),
    "a table": "| From | To | Label |\n|---|---|---|\n" + each("| {} | {} | {} |"),
    "PlantUML": each('"{}" --> "{}" : {}').replace(" : \n", "\n").removesuffix(" : "),
    "remarks": each("1. **{}** → **{}** ({})").replace(" ()", ""),
    "markup": JSON.replace("Password correct?", "password<br>\\nCORRECT").replace("Output: bill", "Output&#58;bill."),
}


@pytest.mark.parametrize("habit", REPLIES)
def test_a_right_reply_scores_one(habit):
    result = score(ROW, REPLIES[habit])
    assert (result.value, result.parts["nodes"], score(row_of(NODES, EDGES), REPLIES[habit]).value) == (1, 1, 1)


@pytest.mark.parametrize("case", read_lines(DATA / "transcriptions.jsonl"), ids=lambda case: case["kind"])
def test_each_case(case):
    row = row_of({name: name for edge in case["edges"] for name in edge}, [(*edge, "") for edge in case["edges"]])
    assert sorted(score(row, case["response"]).parsed) == case["edges"]


@pytest.mark.parametrize("reply", [f"{WRONG}\nor\n{MERMAID}", f"{MERMAID}\nWait, Start -> End is there too."])
def test_a_hedge_or_a_loose_correction_is_no_answer(reply):
    assert score(ROW, reply).parsed is None


@pytest.mark.parametrize("reply", RIGHT, ids=[form.__name__ for form in FORMS])
def test_a_reply_that_is_cut_off_keeps_its_edges_and_gains_no_wrong_one(reply):
    row = row_of(NODES, EDGES)
    results = [score(row, reply[:end], cut_off=True) for end in range(len(reply) // 2, len(reply), 3)]
    assert {result.parts["precision"] for result in results if result.parsed} == {1}
    assert results[-1].parts["recall"] >= 6 / 7


@pytest.mark.parametrize("form", FORMS)
def test_swapped_labels_are_wrong(form):
    result = score(ROW, form(NODES, [(a, b, {"Yes": "No", "No": "Yes"}.get(label, "")) for a, b, label in EDGES]))
    assert result.value == pytest.approx(5 / 7)
    assert LabelledEdges().explain(result.parsed, result.gold, ROW) == reasons.WRONG_LABEL


@pytest.mark.parametrize(
    ("truth", "given", "value"),
    [
        (("Authorized", "Unauthorized"), ("Unauthorized", "Authorized"), 0),
        (("Authorized", "Else"), ("Unauthorized", "Else"), 0.5),
        (("amount > 1000", "Else"), ("amount < 1000", "Else"), 0.5),
        (("Send to tier A", "Send to tier B"), ("Send to tier B", "Send to tier A"), 0),
        (("Authorized", "amount ≥ 1000"), ("Authorised", "amount >= 1000"), 1),
    ],
)
def test_a_label_with_another_meaning_is_no_slip(truth, given, value):
    truth, given = ([("q", "o", one), ("q", "w", other)] for one, other in (truth, given))
    assert score(row_of(NODES, truth, labelled=True), as_json(NODES, given)).value == value


@pytest.mark.parametrize("text", ["1. Log in", "- Log in", "i--", "x <- 5", "Old → New", "a || b"])
@pytest.mark.parametrize("line", ["{} -> {}", "1. {} -> {}", "- {} -> {}", "| {} | {} |"])
def test_a_name_may_look_like_a_bullet_an_arrow_or_a_cells_wall(text, line):
    row = row_of({"s": "Start", "t": text, "e": "End"}, [("s", "t", ""), ("t", "e", "")])
    written = text.replace("|", r"\|") if line.startswith("|") else text
    assert score(row, f"{line.format('Start', written)}\n{line.format(written, 'End')}").value == 1


@pytest.mark.parametrize("weights", [("4", "7"), ("", "")])
@pytest.mark.parametrize(
    "reply",
    [
        "$$[[E_{{1}}, E_{{2}}, {}], [E_2, E_3, {}]]$$",
        r"\[ [[\text{{E1}}, \text{{E2}}, {}], [\text{{E2}}, \text{{E3}}, {}]] \]",
        r"\[\[E1, E2, {}\], \[E2, E3, {}\]\]",
    ],
)
def test_tags_may_be_in_tex_or_escaped_and_no_weights_may_be_ones(reply, weights):
    row = row_of(
        {n: n for n in ("E1", "E2", "E3")}, [("E1", "E2", weights[0]), ("E2", "E3", weights[1])], labelled=True
    )
    assert score(row, reply.format(*(weight or 1 for weight in weights))).value == 1


@pytest.mark.parametrize(
    ("text", "other"),
    [("Set index to index + 1", "Set index to index - 1"), ("Go on with plan A", "Go on with plan B")],
)
def test_another_sign_or_letter_makes_another_node(text, other):
    row = row_of({"s": "Start", "t": text}, [("s", "t", "")])
    assert [score(row, json.dumps([["Start", name]])).value for name in (text.upper(), other)] == [1, 0]


@pytest.mark.parametrize("key", ["content", "displayName"])
def test_a_nodes_text_may_be_under_any_key(key):
    reply = json.loads(JSON)
    reply["nodes"] = [{"id": node["id"], key: node["label"], "name": "a box"} for node in reply["nodes"]]
    assert score(ROW, json.dumps(reply)).value == 1


@pytest.mark.parametrize("reply", [MERMAID.replace("-->", "---"), DOT.replace("digraph", "graph").replace("->", "--")])
def test_lines_without_arrowheads_are_not_taken_to_run_as_they_are_written(reply):
    assert score(ROW, reply).parts["precision"] == 0.5


@pytest.mark.parametrize(
    ("nodes", "label", "reply"),
    [
        (("E1", "E2"), "14", "digraph { E1 -> E2 [weight=14] }"),
        (("Open", "Save"), "", "digraph { Open -> Save [weight=2] }"),
        (("Open", "Save"), "read / write", "Open -->|read/write| Save"),
        (("Pick one", "None"), "", "Answer: [[Pick one, None]]"),
    ],
)
def test_one_edge_in_a_less_usual_form(nodes, label, reply):
    assert score(row_of(dict(zip("ab", nodes, strict=True)), [("a", "b", label)], labelled=True), reply).value == 1


def test_a_marked_answer_replaces_a_longer_draft():
    result = score(ROW, f"Draft: {PAIRS}\nMost of those are not there.\nAnswer: {json.dumps(TRIPLES[:1])}")
    assert len(result.parsed) == 1


@pytest.mark.parametrize("form", FORMS)
def test_a_slip_costs_only_the_node_score_but_another_number_is_another_node(form):
    slip, other = (score(ROW, form(NODES | text, EDGES)) for text in ({"q": "Pasword correct?"}, {"w": "Wait 31 days"}))
    nodes = 8 if form in WITH_IDS else 7
    assert (slip.value, slip.parts["nodes"], other.value) == pytest.approx((1, (nodes - 1) / nodes, 5 / 7))


def test_names_that_are_much_alike_are_not_taken_for_each_other():
    nodes = {
        "a": "Increment the counter",
        "b": "Decrement the counter",
        "c": "Done",
        "d": "Done?",
        "e": "Start phase II",
    }
    row = row_of(nodes, [("a", "b", ""), ("c", "d", ""), ("d", "e", "")])
    assert (
        score(row, as_arrows(nodes | {"e": "Start phase III"}, [("b", "a", ""), ("d", "c", ""), ("d", "e", "")])).value
        == 0
    )


def test_names_that_only_their_end_tells_apart_may_lose_it():
    nodes, edges = {"a": "Paint it?", "b": "Paint it", "c": "End"}, [("a", "b", ""), ("a", "c", ""), ("b", "c", "")]
    assert {score(row_of(nodes, edges), form(nodes | {"a": "Paint it"}, edges)).value for form in FORMS} == {1}


def test_nodes_are_matched_one_to_one():
    merged = as_dot(NODES, [*EDGES[:-1], ("a", "e", "")])
    split = as_json(NODES | {"x": "Assistant"}, [*EDGES[:-1], ("x", "f", "")])
    assert [score(ROW, reply).value for reply in (merged, split)] == pytest.approx([6 / 7, 6 / 7])


def test_the_differences_name_each_fault_once():
    edges = [("u", "s", ""), ("u", "q", ""), ("q", "w", "Yes"), ("s", "a", ""), *EDGES[4:]]
    result = score(ROW, as_mermaid(NODES | {"a": "Asistant"}, edges))
    assert LabelledEdges().differences(result.parsed, result.gold, ROW) == {
        "Missing": ["Password correct? → Output: bill [Yes]"],
        "Extra": ["Start → Assistant"],
        "Reversed": ["Start → User: log in, given the other way"],
        "Wrong label": ["Password correct? → Wait 30 days [No], given as [Yes]"],
        "Misspelt": ["Assistant, given as Asistant"],
    }


def test_stated_edges_are_in_the_pictures_names():
    reply = "graph TD; x[asistant] --> y[END]; z[wait 30 days] -- late --> v[end]"
    assert stated_edges(reply, ROW) == [("Assistant", "End ‹2›", ""), ("Wait 30 days", "End ‹1›", "late")]


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from(["Go", "End", "Join"]), min_size=8, max_size=8),
    st.sets(
        st.tuples(st.sampled_from("abcdefgh"), st.sampled_from("abcdefgh")).filter(lambda e: e[0] != e[1]), min_size=2
    ),
    st.booleans(),
)
def test_namesakes_are_told_apart_by_their_edges(texts, pairs, directed):
    nodes = dict(zip("abcdefgh", texts, strict=True))
    edges = [(a, b, "") for a, b in sorted({pair if directed else tuple(sorted(pair)) for pair in pairs})]
    row = row_of(nodes, edges, directed=directed)
    assert [score(row, form(*shuffled(nodes, edges))).value for form in (as_json, as_pairs)] == [1, 1]
    assert all(score(row, form(nodes, edges[1:])).value < 1 for form in (as_json, as_pairs))


PIECES = [*"[]{}()\"',:;|&\n <>`", "-->", "->", "--", "```", "graph TD\n", "digraph {", '"edges"', '"nodes"', '"id"']


@settings(max_examples=150)
@given(st.lists(st.sampled_from([*PIECES, '"source"', '"target"', "Start", "End", "null", "1"])), st.booleans())
def test_no_reply_raises(pieces, cut_off):
    assert 0 <= score(ROW, "".join(pieces), cut_off).value < 1


@pytest.mark.slow
def test_real_flowcharts_score_one_in_each_form_and_less_with_any_edit():
    for number, chart in enumerate(read_lines(outside_data("VGCURE_DIAGRAMS") / "flowvqa.jsonl")):
        nodes = {node: html.unescape(text) for node, text in chart["nodes"].items()}
        row, form = row_of(nodes, chart["edges"], labelled=True), FORMS[number % len(FORMS)]
        (a, b, label), *others = chart["edges"]
        assert [score(row, reply).value for reply in (chart["mermaid"], form(*shuffled(nodes, chart["edges"])))] == [
            1,
            1,
        ]
        assert all(score(row, form(nodes, edit + others)).value < 1 for edit in ([], [(b, a, label)]))


def test_real_replies_are_all_read():
    values = []
    for case in read_lines(outside_data("VGCURE_DIAGRAMS") / "diagram2graph-replies.jsonl"):
        nodes = {node["id"]: node["label"] for node in case["truth"]["nodes"]}
        edges = [(edge.get("source") or edge["source_"], edge["target"], "") for edge in case["truth"]["edges"]]
        result = score(row_of(nodes, edges), case["reply"])
        assert result.rule == "JSON"
        values.append(result.value)
    assert values[:21:4] == pytest.approx(
        [6 / 15, 10 / 11, 1, 10 / 12, 12 / 19, 10 / 18]
    )  # model-checked, edge by edge
