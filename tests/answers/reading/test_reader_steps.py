"""The steps that every reply goes through."""

import pytest

from vgcure_dataset import score
from vgcure_dataset.answers.reading.reasoning import without_reasoning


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


def test_reasoning_that_is_left_open_is_no_answer():
    assert without_reasoning("<think>Answer: 3") == without_reasoning("[THINK]Answer: 3") == ""
