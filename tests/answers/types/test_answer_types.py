"""What holds for every answer type, on real rows."""

import json

import pytest
from helpers import question_rows
from hypothesis import given
from hypothesis import strategies as st

from vgcure_dataset import score
from vgcure_dataset.core import registry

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


@pytest.fixture(scope="module")
def rows_of(small, ladder, algorithms):
    """Real rows of every answer type. Those of VKG-QA, which needs a download, are written here."""
    rows = question_rows(small) + question_rows(small, "train") + question_rows(ladder) + question_rows(algorithms)
    rows = [row | {"image": None} for row in rows]
    facts = [["São Paulo", "near", "The Hague"], ["The Hague", "twin city", "Apollo 13"]]
    edges = [*facts, ["Apollo 13", "near", "São Paulo"]]
    graph = json.dumps({"directed": True, "nodes": ["São Paulo", "The Hague", "Apollo 13"], "edges": edges})
    golds = {"names": ["The Hague", "Apollo 13"], "colours": ["red", "blue"], "triples": facts}
    golds["labelled_edges"] = [[source, target, label] for source, label, target in edges]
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


@pytest.mark.parametrize("answer_type", registry.answer_types())
def test_every_gold_answer_is_strict(rows_of, answer_type):
    rows = rows_of(answer_type)
    assert rows and [row["answer"] for row in rows if not score(row, row["answer"]).is_strict] == []
