import json

import pytest
from helpers import python
from hypothesis import given
from hypothesis import strategies as st

from vgcure_dataset import VGCureError, reward, score
from vgcure_dataset.core import registry
from vgcure_dataset.core.lists import write_list, write_paths

GOLDS = {"count": "1", "truth": "True", "nodes": "[E1]", "relations": "[R1]", "paths": "No"}
PLACES = ["Princeton, New Jersey", "Princeton", "São Paulo", "The Hague", "Apollo 13"]
FACTS = [[PLACES[0], "twin city", PLACES[2]], [PLACES[2], "near", PLACES[3]], [PLACES[3], "near", PLACES[0]]]


def row(answer_type, answer, question="", nodes=None, edges=(), directed=True):
    graph = {"graph": json.dumps({"directed": directed, "nodes": nodes, "edges": list(edges)})} if nodes else {}
    return {"answer_type": answer_type, "answer": answer, "question": question, "directed": directed} | graph


WORDS = ["E1", "E10", "R2", "Yes", "No", "True", "Answer:", "[", "]", "{", "}", '"', ",", "->", "7", "is", "not", "\n"]
WORDS += ["<think>", "</think>", "\\boxed{", "⟦0⟧", "\\ud800", "so", "São Paulo", '"answer":', "nodes", "Yes. [["]
OTHER_GOLDS = {
    "names": '["The Hague"]',
    "colours": '["red"]',
    "cycle": json.dumps(PLACES[:3]),
    "triples": json.dumps(FACTS),
    "balance": "Yes",
    "max_degree": '{"max_degree": 2, "nodes": ["The Hague"]}',
    "components": '{"components": 2, "isolates": 1}',
}


@given(st.text() | st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join), st.sampled_from([PLACES, ["E1", "E2"]]))
def test_any_reply_gets_a_score(reply, nodes):
    for answer_type, answer in (GOLDS | OTHER_GOLDS).items():
        result = score(row(answer_type, answer, nodes=nodes, edges=FACTS), reply)
        assert 0 <= result.value <= 1
        assert result.parsed is not None or result.value == 0


AWKWARD = ["NA", "007", "node", 'a"b', "<b>", "x, y", "[z]", "No", "a", "A", "and", "E1", "*", "Answer: 3", "é", "1"]


@given(st.lists(st.sampled_from(AWKWARD), min_size=2, max_size=5, unique=True))
def test_gold_answers_score_one_whatever_the_names(names):
    for answer_type, answer in (("nodes", write_list(names)), ("paths", write_paths([names]))):
        result = score(row(answer_type, answer, nodes=AWKWARD), answer)
        assert result.value == 1 and result.is_strict


@pytest.mark.parametrize(
    ("answer_type", "answer", "reply", "value"),
    [
        ("nodes", "[E1, E2]", "[E1, E3, E4]", 0.4),
        ("nodes", "[E10]", "[E1]", 0),
        ("nodes", "[E1]", "", 0),
        ("paths", "Yes. [[E1, E2], [E1, E3, E2]]", "Yes. [[E1, E2]]", 2 / 3),
        ("paths", "Yes. [[E1, E2]]", "Yes. [[E2, E1]]", 0),
        ("paths", "Yes. [[E1, E2]]", "Yes", 0),
        ("paths", "No", "No.", 1),
        ("components", '{"components": 3, "isolates": 1}', "There are 3 components and no isolates.", 0.5),
        ("components", '{"components": 3, "isolates": 1}', '```json\n{"isolates": 1, "components": 3}\n```', 1),
        ("balance", "No", "This triad is not balanced, as it has two likes.", 1),
    ],
)
def test_values(answer_type, answer, reply, value):
    assert score(row(answer_type, answer), reply).value == pytest.approx(value)


@pytest.mark.parametrize(
    ("answer_type", "answer", "reply", "value"),
    [
        ("names", PLACES[:1], '{"answer": ["princeton, new jersey"]}', 1),
        ("names", PLACES[:1], "Princeton", 0),
        ("names", PLACES[2:4], "hague and Sao Paulo", 1),
        ("names", PLACES[2:3], '{"answer": ["S\\u00e3o Paulo"]}', 1),
        ("names", PLACES[2:4], json.dumps(PLACES), 0),
        ("names", PLACES[2:3], '{"answer": ["São Paulo", "Lisbon"]}', 0),
        ("count", 2, "Apollo 13 has 2 arrows.", 1),
        ("colours", ["purple"], "The node is violet.", 1),
        ("cycle", [PLACES[0], *PLACES[2:4]], "São Paulo -> The Hague -> Princeton, New Jersey -> São Paulo", 1),
        ("cycle", [PLACES[0], *PLACES[2:4]], json.dumps({"answer": [PLACES[0], PLACES[3], PLACES[2]]}), 0),
        ("triples", FACTS[:2], json.dumps({"answer": FACTS[1::-1]}), 1),
        ("triples", FACTS[:2], json.dumps({"answer": FACTS}), 0),
    ],
)
def test_real_names(answer_type, answer, reply, value):
    question = 'How many arrows start or end at "Apollo 13"?' if answer_type == "count" else ""
    assert score(row(answer_type, json.dumps(answer), question, PLACES, FACTS), reply).value == value


def test_an_undirected_path_counts_in_either_direction():
    assert score(row("paths", "Yes. [[E1, E3, E2]]", directed=False), "Yes. [[E2, E3, E1]]").value == 1


def test_a_failed_request_is_not_an_unreadable_reply():
    failed, unreadable = (score(row("count", "500"), text) for text in ("[LMMS_EVAL_REQUEST_FAILED 500]", "Hmm."))
    assert (failed.failed, failed.parsed, failed.value) == (True, None, 0)
    assert (unreadable.failed, unreadable.parsed) == (False, None)


def measured(answer_type, pairs, protocol="standard", **columns):
    scores = [(score(r, reply), r) for answer, reply in pairs for r in [row(answer_type, answer, **columns)]]
    task = next(task for task in registry.tasks().values() if task.answer.name == answer_type)
    return {m.name: m.of(m.terms(*pair) for pair in scores) for m in task.metrics_under(protocol)}


def test_metrics():
    always_true = measured("truth", [("True", "True"), ("False", "True")])
    assert always_true == pytest.approx({"macro_f1": 1 / 3, "accuracy": 0.5})
    paths = measured("paths", [("No", "No"), ("Yes. [[E1, E2]]", "Yes"), ("Yes. [[E1, E2]]", "Yes. [[E1, E2]]")])
    assert paths == {"path_em_f1": 0.5, "label_acc": 1}
    assert measured("nodes", [("[E10]", "[E1]")], "released") == pytest.approx({"set_f1": 1 / 3, "hits_at_1": 1})


def test_silence_is_the_wrong_label_in_macro_f1():
    right = [("True", "True"), ("False", "False")]
    silent = measured("truth", [*right, ("True", ""), ("False", "")])
    assert (
        silent
        == measured("truth", [*right, ("True", "False"), ("False", "True")])
        == {"macro_f1": 0.5, "accuracy": 0.5}
    )


def test_an_unreadable_reply_is_zero_for_error_metrics():
    found = measured("max_degree", [('{"max_degree": 3, "nodes": ["2"]}', "Sorry.")], nodes=["1", "2", "3"])
    assert found == {"accuracy": 0, "mse": 9, "jaccard": 0}


def test_a_row_without_a_type_is_refused():
    with pytest.raises(VGCureError, match="answer_type"):
        score({"answer": "1"}, "1")


def test_reward_takes_plain_and_conversational_completions():
    columns = {"answer": ["3", "[E1]"], "answer_type": ["count", "nodes"], "question": ["", ""], "trainer_state": None}
    assert reward(completions=["3", [{"role": "assistant", "content": "[E2]"}]], prompts=["", ""], **columns) == [1, 0]


def test_the_command_and_the_scorer_import_no_torch():
    check = "import sys, vgcure_dataset.cli, vgcure_dataset.analysis.report.page; sys.exit('torch' in sys.modules)"
    assert python("-c", check).returncode == 0


def test_scoring_one_reply_imports_neither_graphviz_nor_arrow():
    row = {"id": "EN_qa-er-d-0000-0", "answer": "1", "answer_type": "count"}
    heavy = "{'pygraphviz', 'pyarrow'} & set(sys.modules)"
    script = f"import sys, vgcure_dataset as v; print(v.score({row}, '1').value, *{heavy})"
    assert python("-c", script).stdout == "1.0\n"
