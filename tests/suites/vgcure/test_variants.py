"""VGCure in other styles and sizes."""

import pytest
from helpers import build, question_rows, succeeds

import vgcure_dataset


@pytest.mark.slow
@pytest.mark.parametrize(
    ("style", "layout", "names"),
    [("paper", "layered", "default"), ("filled", "circular", "letters"), ("boxes", "radial", "words")],
)
def test_variants_ask_the_same_questions_and_verify(style, layout, names):
    plain, variant = build("plain"), build(style=style, layout=layout, names=names)
    drawn = {row["graph_id"] for row in variant.rows("graphs")}
    assert len(drawn) == 10 - sum(entry["left_out"] for entry in variant.suites["vgcure"].statistics.values())
    before = [row for row in question_rows(plain.location) if row["graph_id"] in drawn]
    for a, b in zip(before, question_rows(variant.location), strict=True):
        assert (a["id"], a["num_edges"]) == (b["id"], b["num_edges"])
        assert a["image"] != b["image"]
        assert names != "default" or (a["prompt"], a["answer"]) == (b["prompt"], b["answer"])
        assert vgcure_dataset.score(b, b["answer"]).value == 1
    succeeds("verify", "--jobs", 1)


@pytest.mark.slow
def test_large_graphs_verify():
    rows = list(build(structures="er,sfn", nodes="48-50").rows("graphs"))
    assert [48 <= row["num_nodes"] <= 50 for row in rows] == [True] * 4
    succeeds("verify", "--jobs", 1)
