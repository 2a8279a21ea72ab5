import pytest
from helpers import build, question_rows
from reply_cases import read

from vgcure_dataset import score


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


@pytest.mark.parametrize(
    ("answer_type", "gold", "wrong"),
    [
        ("edges", "[[A, B], [B, C]]", "[[A, C]]"),
        ("edges", "[[1, 2], [2, 3]]", "[[1, 3]]"),
        ("edges", '[["New York", "Paris, Texas"]]', '[["New York", "Paris"]]'),
        ("nodes", "[Ann, Bob]", "[Cy]"),
        ("relations", "[likes]", "[knows]"),
        ("paths", "Yes. [[A, B, C]]", "Yes. [[A, C]]"),
        ("shortest_path", "[A, B]", "[A, C, B]"),
        ("cycle", '["A", "B", "C"]', '["A", "C", "B"]'),
        ("triples", '[["Ann", "likes", "Bob"]]', '[["Bob", "likes", "Ann"]]'),
        ("max_degree", '{"max_degree": 2, "nodes": ["a", "b"]}', '{"max_degree": 3, "nodes": ["c"]}'),
    ],
)
def test_a_row_without_a_graph_may_have_names_of_its_own(answer_type, gold, wrong):
    row = {"answer_type": answer_type, "answer": gold, "question": ""}
    assert [score(row, reply).value for reply in (gold, f"I looked.\nAnswer: {gold}", wrong)] == [1, 1, 0]


@pytest.mark.parametrize("reply", ["The neighbors are Z and X.", "[Z]\nActually, X.", "[Z] and X", "Answer: [Z, X]"])
def test_among_letters_another_letter_is_an_invented_name(reply):
    assert read("names", reply, "List the nodes joined to C.", "CLNZ") != ["Z"]
    assert read("names", "I see a line. A curve leads on.\n\n[Z]", "List the nodes joined to C.", "CLNZ") == ["Z"]
