"""Which readings need no rule for English."""

import json

import pytest
from reply_cases import GOLDS, scored

from vgcure_dataset import Score, strict_reward

GRAPH = {"nodes": ["x", "a", "c", "1"], "edges": [["a", "b", "c"]]}
WITH_OWN_NAMES = ("names", "choice", "triples", "max_degree")


def result(answer_type, reply):
    case = {"answer_type": answer_type, "question": "", "response": reply}
    return scored(case | ({"graph": GRAPH} if answer_type in WITH_OWN_NAMES else {}))


@pytest.mark.parametrize("answer_type", GOLDS)
@pytest.mark.parametrize(
    "habit", ["{}", "**{}**", "<think>Hm.</think>{}", "I looked.\nAnswer: {}", "<answer>{}</answer>", "\\boxed{{{}}}"]
)
def test_a_bare_or_marked_answer_is_strict(answer_type, habit):
    found = result(answer_type, habit.format(GOLDS[answer_type]))
    assert (found.value, found.is_strict) == (1, True)


@pytest.mark.parametrize(
    ("answer_type", "reply"),
    [
        ("count", "12."),
        ("count", "Answer: 12\nI counted them row by row."),
        ("count", json.dumps({"reasoning": "I see 3 rows.", "answer": 12})),
        ("truth", '{"answer": true}'),
        ("nodes", "[]"),
        ("nodes", "[E1, Foo]"),
        ("nodes", '{"answer": ["E1", "E2"]}'),
        ("paths", "Yes. [[E1, E2], [E1, E3, E2]]."),
        ("paths", '{"path_exists": true, "paths": [["E1", "E2"]]}'),
        ("edges", "```json\n[\n  [E1, E2],\n  [E2, E3]\n]\n```"),
        ("components", "3, 1"),
        ("max_degree", "2, [1]"),
    ],
)
def test_other_strict_replies(answer_type, reply):
    assert result(answer_type, reply).is_strict


@pytest.mark.parametrize(
    ("answer_type", "reply"),
    [
        ("count", "There are 12 nodes."),
        ("count", "12, as I counted."),
        ("count", "Answer: there are 12 nodes"),
        ("count", '{"answer": "There are 12 nodes."}'),
        ("truth", "The claim is false."),
        ("nodes", "Answer: the neighbors are E1 and E2"),
        ("nodes", "[surely E1]"),
        ("nodes", '{"answer": "[surely E1]"}'),
        ("paths", "The path is E1 -> E2 -> E3.\nAnswer: Yes"),
        ("edges", "E1 is connected to E2."),
        ("components", "There are 3 components and no isolates."),
        ("description", "I see 2 nodes, E1 and E2."),
    ],
)
def test_an_answer_in_prose_is_read_but_is_not_strict(answer_type, reply):
    found = result(answer_type, reply)
    assert found.parsed is not None and not found.is_strict


def test_any_rule_of_an_outside_type_is_strict_but_no_answer_is_not():
    assert Score(1.0, 3, rule="tally").is_strict and not Score(0.0, None).is_strict


def test_the_strict_reward_does_not_pay_for_prose():
    row = {"question": "How many nodes does this graph have?", "answer": "12", "answer_type": "count"}
    replies = ["12", "I see 3 rows of 4.\nAnswer: 12", "There are 12 nodes.", "11"]
    assert strict_reward(replies, **{name: [value] * 4 for name, value in row.items()}) == [1, 1, 0, 0]
