"""How replies are read. The cases in tests/data are model-labelled."""

import json

import pytest
from helpers import DATA, build, question_rows, read_lines
from hypothesis import given
from hypothesis import strategies as st

from vgcure_dataset import registry, score
from vgcure_dataset.answers.reading.reasoning import without_reasoning

CASES = {path.stem: read_lines(path) for path in sorted(DATA.glob("*replies.jsonl"))}
GOLDS = {
    "count": "1",
    "truth": "True",
    "yesno": "Yes",
    "balance": "Yes",
    "nodes": "[E1]",
    "relations": "[R1]",
    "names": '["x"]',
    "choice": '["x"]',
    "colours": '["red"]',
    "paths": "No",
    "shortest_path": "[E1, E2]",
    "edges": "[[E1, E2]]",
    "cycle": "No",
    "triples": '[["a", "b", "c"]]',
    "max_degree": '{"max_degree": 2, "nodes": ["1"]}',
    "components": '{"components": 2, "isolates": 1}',
    "description": "The graph has 2 nodes and 1 edges. Its nodes are [E1, E2].",
}
OTHER_GOLDS = {"count": "9", "truth": "False", "nodes": "[E2, E4]", "paths": "Yes. [[E1, E2]]"}
WRAPPERS = [
    "{}",
    " {}\n",
    "**{}**",
    "```\n{}\n```",
    "Answer: {}",
    "**Final answer:** {}",
    "The answer is {}",
    "<answer>{}</answer>",
    "\\boxed{{{}}}",
    "<|begin_of_box|>{}<|end_of_box|>",
    "1. I look at E1, E2 and 3 other nodes.\n2. That is not all.\n\nAnswer: {}",
]
THOUGHTS = [
    "",
    "<think>Answer: 99. No. [E1, E9]</think>\n",
    "It may be 99, or False.</think>",
    "<|channel|>analysis<|message|>Answer: 99<|end|><|start|>assistant<|channel|>final<|message|>",
    "<|channel>thought\nAnswer: 99<channel|>",
]


def read(case, golds=GOLDS):
    row = {"answer_type": case["answer_type"], "answer": golds[case["answer_type"]], "question": case["question"]}
    if "graph" in case:
        row["graph"] = json.dumps({"edges": [], "directed": False} | case["graph"])
    return score(row, case["response"], case.get("cut_off", False))


def unordered(parsed):
    return sorted(parsed) if isinstance(parsed, list) else parsed


@pytest.mark.parametrize("name", CASES)
def test_replies_are_read_as_labelled(name):
    misread, unread = [], []
    for case in CASES[name]:
        result = read(case)
        assert (result.rule is None) == (result.parsed is None)
        if result.parsed is not None and unordered(result.parsed) != unordered(case["parsed"]):
            misread.append((case["response"], result.parsed, result.rule))
        elif result.parsed is None and case["parsed"] is not None and not case.get("or_unreadable"):
            unread.append(case["response"])
    assert misread == []
    # Long replies often give their answer in passing, where no rule may safely take it.
    assert len(unread) <= (0.05 * len(CASES[name]) if name == "long_replies" else 0), unread


def test_every_answer_type_has_labelled_cases():
    assert {case["answer_type"] for cases in CASES.values() for case in cases} == set(registry.answer_types())


def test_the_gold_answer_never_changes_how_a_reply_is_read():
    for case in CASES["wordy_replies"]:
        assert read(case).parsed == read(case, GOLDS | OTHER_GOLDS).parsed


@pytest.fixture(scope="module")
def rows_of(small, ladder):
    """Real rows of every answer type. Those of VKG-QA, which needs a download, are written here."""
    rows = question_rows(small) + question_rows(small, "train") + question_rows(ladder)
    rows = [row | {"image": None} for row in rows]
    facts = [["São Paulo", "near", "The Hague"], ["The Hague", "twin city", "Apollo 13"]]
    edges = [*facts, ["Apollo 13", "near", "São Paulo"]]
    graph = json.dumps({"directed": True, "nodes": ["São Paulo", "The Hague", "Apollo 13"], "edges": edges})
    golds = {"names": ["The Hague", "Apollo 13"], "colours": ["red", "blue"], "triples": facts}
    golds["choice"] = ["The Hague"]
    golds["cycle"] = ["São Paulo", "The Hague", "Apollo 13"]
    for answer_type, gold in golds.items():
        answer = json.dumps(gold, ensure_ascii=False)
        rows.append({"answer_type": answer_type, "answer": answer, "question": "", "graph": graph, "directed": True})
    return lambda answer_type: [row for row in rows if row["answer_type"] == answer_type]


@pytest.mark.parametrize("answer_type", registry.answer_types())
@given(st.data(), st.sampled_from(THOUGHTS), st.sampled_from(WRAPPERS))
def test_a_gold_answer_in_ordinary_wrappers_scores_one(rows_of, answer_type, data, thought, wrapper):
    rows = rows_of(answer_type)
    row = rows[data.draw(st.integers(0, len(rows) - 1))]
    assert score(row, thought + wrapper.format(row["answer"])).value == 1


@pytest.mark.parametrize(
    ("reply", "parsed", "rule"),
    [
        ("Answer: 7\n\nTo check this, I", 7, "declaration"),
        ("7\n\nThe edges are E1-E2, E", 7, "leading number"),
        ("Answer: 1", None, None),  # it may have been 12
        ("There are 7 edges on the left. There are 7 edges. On the", None, None),
        ("1. First, I", None, None),
    ],
)
def test_a_cut_off_reply_counts_only_if_it_had_answered(reply, parsed, rule):
    result = score({"id": "EN_qa-er-d-0000-0", "answer_type": "count", "answer": "7"}, reply, cut_off=True)
    assert (result.parsed, result.rule, result.cut_off) == (parsed, rule, True)


def test_what_is_counted_comes_from_the_task_and_not_its_wording():
    def counted(config):
        row = {"id": f"{config}-er-d-0000-0", "answer_type": "count", "answer": "1", "question": "Wie viele Knoten?"}
        return score(row, "The graph has 9 nodes and 12 edges.").parsed

    assert (counted("NNu_qa"), counted("EN_qa")) == (9, 12)


def test_reasoning_that_is_left_open_is_no_answer():
    assert without_reasoning("<think>Answer: 3") == without_reasoning("[THINK]Answer: 3") == ""


def test_an_invented_name_is_a_wrong_item():
    result = score({"answer_type": "nodes", "answer": "[E2]", "question": ""}, "[E2, Foo, Bar]")
    assert (result.parsed, result.value) == (["E2", "Foo", "Bar"], 0.5)


@pytest.mark.parametrize(
    "names", [["The Who", "Who", "A", "I", "The", "An"], ["__init__", "init", "my_var", "my var", "_x", "x"]]
)
def test_near_twin_names_read_alike_in_a_declaration(tmp_path, names):
    edges = [(names[i], f"r{step}", names[(i + step) % 6]) for i in range(6) for step in (1, 2)]
    (tmp_path / "twins.csv").write_text("source,relation,target\n" + "".join(f"{','.join(edge)}\n" for edge in edges))
    rows = question_rows(build(from_graphs=[tmp_path / "twins.csv"], keep_names=True, directed=True).location)
    listed = [row for row in rows if row["answer_type"] in ("nodes", "paths")]
    assert listed
    for row in listed:
        for reply in (row["answer"], f"Answer: {row['answer']}", f"I looked.\n\n<answer>{row['answer']}</answer>"):
            assert score(row, reply).value == 1, reply
