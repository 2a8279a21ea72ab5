"""Reading and grading a solution."""

import pytest

from vgcure_dataset import Graph, VGCureError, score

SQUARE = (("E1", "2", "E2"), ("E2", "3", "E4"), ("E1", "4", "E3"), ("E3", "1", "E4"), ("E1", "9", "E4"))
WORKING = "Try E1 -> E4: weight 9.\nE1 -> E2 = 2, E1 -> E3 = 4. Wait, is [E1, E4] best? No.\n\n" * 300
PATH, OTHER, PAIRS = [["E1", "E2", "E4"]], [["E1", "E3", "E4"]], [["E1", "E2"], ["E4", "E3"]]


def row_of(code, answer="[E1, E3, E4]", edges=SQUARE, directed=False):
    graph = Graph(directed, ("E1", "E2", "E3", "E4"), edges).to_json()
    question = "Find a path from E1 to E4." if code == "shortest_path" else "Find one."
    return {"task": code, "answer_type": "solution", "question": question, "answer": answer, "graph": graph}


@pytest.mark.parametrize("working", ["", WORKING], ids=["alone", "after working"])
@pytest.mark.parametrize(
    ("reply", "parsed"),
    [
        ("Answer: [E1, E2, E4]", PATH),
        ("**Answer:** E1 → E2 → E4", PATH),
        ("Answer: E1, E2, E4", PATH),
        ("Answer: E1 E2 E4", PATH),
        ("Answer: (E1, E2, E4)", PATH),
        ('Answer:\n```json\n[\n  "E1",\n  "E2",\n  "E4"\n]\n```', PATH),
        ("Answer: E1-E2-E4 with total weight 5.", PATH),
        ("Answer: [E1, E2, E4] (2 + 3 = 5)", PATH),
        ("Answer: E1 -(2)-> E2 --3--> E4", PATH),
        ("Answer: [(E1, E2), (E2, E4)]", PATH),
        ("Answer:\n1. E1\n2. E2\n3. E4", PATH),
        ("Answer: The shortest path from E1 to E4 is E1 -> E2 -> E4.", PATH),
        (r"$\boxed{E_1 \to E_2 \to E_4}$", PATH),
        ("Answer: [E1, E2, E4]\n\nCheck: E1-E2 is 2 and E2-E4 is 3, so no other path is shorter.", PATH),
        ("Answer: [E1, E4]\nWait, that is 9.\nAnswer: [E1, E2, E4]", PATH),
        ("So the shortest path is E1 -> E2 -> E4, with weight 5.", PATH),
        ("That settles it.\n\n[E1, E2, E4]", PATH),
        ('{"path": ["E1", "E2", "E4"], "weight": 5}', PATH),
        ("Answer: [E1, E2, E4] or [E1, E3, E4]", PATH + OTHER),
        ("Answer: [E4 ← E2 ← E1]", PATH),
        (r"Answer: $E_4 \leftarrow E_2 \leftarrow E_1$", PATH),
        ("Answer: E1 → E2\n→ E4", PATH),
        ("Answer: E1 ->\nE2 -> E4", PATH),
        ("Answer: [[E1, E2, 2], [E2, E4, 3]]", PATH),
        ("Answer: Yes\n[E1, E2, E4]", PATH),
        (r"Answer: $\langle E1, E2, E4\rangle$", PATH),
        (r"\boxed{\text{Answer: } [E1, E2, E4]}", PATH),
        (r"\boxed{[E1, E2, E4]} with weight \boxed{5}", PATH),
        ("Answer: [E1, E2, E4]\n\nNo path has a lower total weight.", PATH),
        ("Answer: [E1, E2, E4]\n\nSo no path exists.", None),
        ("Answer: No", []),
        ("Answer: There is no path.", []),
        ("Answer: E1 and E4 are not connected.", []),
        ("E1 - E4 has the weight 9.", None),
        ("Answer: 5", None),
        ("Answer: Yes", None),
        ("Answer: [X, Y, Z]", None),
        ("Answer: E1 -> E2 -> ...", None),
        ("Answer: [E1, E2, E4]\nWait, that may be wrong.", None),
        ("Answer: [E1, E2, E4]\nI prefer E1 -> E3 -> E4.", None),
        ("One possible path is E1 -> E2 -> E4. Let me look further.", None),
    ],
)
def test_a_path_is_read_only_from_the_answer(working, reply, parsed):
    result = score(row_of("shortest_path"), working + reply)
    assert (result.parsed, result.value) == (parsed, bool(parsed))


@pytest.mark.parametrize(
    "reply",
    [
        "[[E1, E2], [E4, E3]]",
        "Answer: (E1, E2), (E4, E3)",
        "Answer: E1-E2, E4-E3",
        "Answer: (E1, E2); (E4, E3)",
        "Answer: {E1: E2, E4: E3}",
        "Answer: E1 and E2, E4 and E3",
        r"Answer: \[\[E1, E2\], \[E4, E3\]\]",
        "Answer: [[E1, E2], [E4, E3]]\n\nNo matching can be larger.",
        "Answer: [[E1, E2], [E4, E3]]\n\nE5 and E6 stay unmatched.",
        "Answer: {E1–E2, E4–E3}",
        "Answer: {{E1, E2}, {E4, E3}}, of size 2",
        "Answer:\n- E1 -- E2\n- E4 -- E3",
        "Answer: [[E1, E2], [E4, E3], [E2, E1]]",
        "E1-E4 blocks the rest.\n\nA maximum matching is:\n- (E1, E2)\n- (E4, E3)",
    ],
)
def test_pairs_are_read_in_any_notation(reply):
    result = score(row_of("matching", "[[E1, E3], [E2, E4]]"), reply)
    assert (result.parsed, result.value) == (PAIRS, 1)


@pytest.mark.parametrize("reply", ["[[E1, E2], [E4, E3], [A, B]]", "E1 - E2 - E4 - E3", "[E1, E2, E4]"])
def test_an_invented_pair_or_a_path_is_no_matching(reply):
    assert score(row_of("matching", "[[E1, E3], [E2, E4]]"), f"Answer: {reply}").value == 0


@pytest.mark.parametrize("reply", ["[E1, E4]", "[E1, E2]", "[E1, Foo, E4]", "[E1, E2, E4] or [E1, E4]", "[E1, E9, E4]"])
def test_a_wrong_path_scores_nothing(reply):
    result = score(row_of("shortest_path"), f"Answer: {reply}")
    assert result.parsed and result.value == 0


@pytest.mark.parametrize("answer", ["[E1, E2, E4]", "E1 -> E2 -> E4", "[[E1, E2], [E3, E4]]", "(E1, E2), (E3, E4)"])
def test_no_part_of_an_answer_is_read_from_a_reply_that_was_cut_off(answer):
    row = row_of("matching" if "E3" in answer else "shortest_path")
    for end in range(len(answer)):
        assert score(row, f"The path is [E1, E4]? Let me see.\nAnswer: {answer[:end]}", cut_off=True).parsed is None
    assert score(row, f"Answer: {answer}\n\nThis is because", cut_off=True).value == 1
    assert score(row, f"The first one is {answer}. Now let me see the oth", cut_off=True).parsed is None
    assert score(row, f"{answer[:8]} is a start. {WORKING}", cut_off=True).parsed is None


def test_a_cycle_may_start_anywhere_and_be_closed_but_must_follow_the_arrows():
    row = row_of("cycle", "[E1, E2, E3]", (("E1", "", "E2"), ("E2", "", "E3"), ("E3", "", "E1")), directed=True)
    replies = ["[E2, E3, E1]", "E3 -> E1 -> E2 -> E3", "[E3, E2, E1]", "[E1, E2, E1]", "[E1, E1]", "No"]
    assert [score(row, reply).value for reply in replies] == [1, 1, 0, 0, 0, 0]
    replies = ["[E1 ← E2 ← E3]", "[E3 ← E2 ← E1]", "[E1, E2, E3]\n\nThis is the cycle E1 → E2 → E3 → E1."]
    assert [score(row, f"Answer: {reply}").value for reply in replies] == [0, 1, 1]
    assert [score(row | {"answer": "No"}, reply).value for reply in ("No", "[E1, E2, E3]", "Hm.")] == [1, 0, 0]


@pytest.mark.parametrize("column", ["task", "graph"])
def test_a_row_that_cannot_be_graded_is_refused(column):
    with pytest.raises(VGCureError, match="keep the row's columns"):
        score(row_of("shortest_path") | {column: None}, "[E1, E2, E4]")


def test_a_flow_may_be_followed_by_a_sum_that_gives_it():
    row = row_of("max_flow", "16") | {"answer_type": "count"}
    replies = ["16 (14 + 2)", "16 = 11 + 3 + 2", "14 + 2"]
    assert [score(row, f"Answer: {reply}").parsed for reply in replies] == [16, 16, None]
