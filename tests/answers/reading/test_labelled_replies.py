"""How the model-labelled replies in tests/data are read."""

import hashlib
import json

import pytest
from reply_cases import CASES, GOLDS, scored

from vgcure_dataset.answers.reading import READING_VERSION
from vgcure_dataset.core import registry

OTHER_GOLDS = {"count": "9", "truth": "False", "nodes": "[E2, E4]", "paths": "Yes. [[E1, E2]]"}
# For each version of the rules, a digest of how it reads and grades each file's replies.
DIGESTS = {
    1: {
        "long_replies": "6748194ce17a",
        "more_replies": "1c3405f5b16e",
        "replies": "51cdc547b47d",
        "varied_replies": "6f5308def95d",
        "wordy_replies": "5f43f43813b9",
    },
    2: {
        "awkward_replies": "7b6c8754ddff",
        "long_replies": "fef8c51c57fe",
        "more_replies": "f7c092d31bac",
        "replies": "51cdc547b47d",
        "varied_replies": "6e3f21f2a01f",
        "wordy_replies": "59446d430af7",
    },
}
DIGESTS[3] = DIGESTS[2]  # it adds Mermaid, DOT and names with any spacing, which test_edges.py has
DIGESTS[4] = {
    "awkward_replies": "07681d2844e0",
    "doubtful_replies": "499febbe5bc3",
    "long_replies": "bb886f571aa7",
    "more_replies": "04f33aceb25c",
    "replies": "2719ed5f8c11",
    "revised_replies": "6e61376b4cf4",
    "varied_replies": "ae7d327a9858",
    "wordy_replies": "4f603c052034",
}


def unordered(parsed):
    return sorted(parsed) if isinstance(parsed, list) else parsed


@pytest.mark.parametrize("name", CASES)
def test_replies_are_read_as_labelled(name):
    misread, unread = [], []
    for case in CASES[name]:
        result = scored(case)
        assert (result.rule is None) == (result.parsed is None)
        if result.parsed is not None and unordered(result.parsed) != unordered(case["parsed"]):
            misread.append((case["response"], result.parsed, result.rule))
        elif result.parsed is None and case["parsed"] is not None and not case.get("or_unreadable"):
            unread.append(case["response"])
    assert misread == []
    # Long replies often give their answer in passing, where no rule may safely take it.
    assert len(unread) <= (0.05 * len(CASES[name]) if name == "long_replies" else 0), unread


def test_every_answer_type_has_labelled_cases():
    elsewhere = {"solution"}  # it is graded only with a task and a graph, so its cases are in test_solution.py
    labelled = {case["answer_type"] for cases in CASES.values() for case in cases}
    assert labelled | elsewhere == set(registry.answer_types())


def test_the_gold_answer_never_changes_how_a_reply_is_read():
    for case in CASES["wordy_replies"]:
        assert scored(case).parsed == scored(case, GOLDS | OTHER_GOLDS).parsed


def digest(cases):
    readings = [(result.parsed, round(result.value, 6), result.rule) for result in map(scored, cases)]
    return hashlib.sha256(json.dumps(readings).encode()).hexdigest()[:12]


def test_a_changed_reading_needs_a_new_reading_version():
    assert max(DIGESTS) == READING_VERSION
    assert {name: digest(cases) for name, cases in CASES.items()} == DIGESTS[READING_VERSION], (
        "If a rule changed, raise READING_VERSION and add its digests. If only a file did, replace that file's digest."
    )
