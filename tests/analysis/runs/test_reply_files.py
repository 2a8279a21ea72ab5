"""Files of replies as users, batch APIs and other programs save them."""

import gzip
import json
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from helpers import DATA, build, question_rows, refusal, succeeds, table, write_lines

import vgcure_dataset
from vgcure_dataset.analysis.runs import records
from vgcure_dataset.core.support import tabular
from vgcure_dataset.evaluation.responses import NotAReply, reply_in


@pytest.fixture
def counts(small):
    return [row for row in question_rows(small) if row["id"].startswith("EN_qa")][:10]


def scored(path, dataset, *options):
    return json.loads(succeeds("score", path, "--dataset", dataset, "--json", *options))


@pytest.mark.parametrize("path", sorted((DATA / "reply-files").iterdir()), ids=lambda path: path.stem)
def test_batch_output_and_messages_are_read_as_their_text(path, small):
    rows = vgcure_dataset.results(path, small).rows
    assert list(rows.score) == ([0, 1] if path.stem == "opened_think" else [1])


def chat(message, ending="stop", **more):
    return {"choices": [{"message": {"role": "assistant", **message}, "finish_reason": ending}], **more}


@pytest.mark.parametrize(
    ("saved", "text", "ending"),
    [
        (chat({"content": "9"}, "length"), "9", "length"),
        (chat({"content": ""}), "", "empty"),
        (chat({"content": None, "refusal": "I cannot."}), "", "content_filter"),
        (chat({"content": None, "reasoning_content": "9"}), "9", "reasoning_only"),
        (chat({"content": None, "reasoning": "Perhaps 9"}, "length"), "", "length"),
        (chat({"content": None, "tool_calls": [{}]}), "", "tool_calls"),
        ({"status_code": 500, "body": {}}, None, "error"),
        ({"type": "expired"}, None, "error"),
        ({"content": [{"type": "text", "text": "9"}], "stop_reason": "max_tokens"}, "9", "length"),
        ({"output": [{"role": "assistant", "content": [{"type": "output_text", "text": "9"}]}]}, "9", None),
        ([{"role": "user", "content": "Is it 8?"}, {"role": "assistant", "content": "9"}], "9", None),
        ({"reasoning": "Not 8.", "answer": 9}, "9", None),
        (np.int64(9), "9", None),
        ([["E1", "E2"]], '[["E1", "E2"]]', None),
    ],
)
def test_each_form_gives_its_text_and_its_true_ending(saved, text, ending):
    reply = reply_in(saved)
    assert (reply.text, reply.usage.finish_reason) == (text, ending)


def test_thinking_that_is_only_in_the_total_counts_as_output():
    usage = reply_in(
        chat({"content": "9"}, usage={"prompt_tokens": 9, "completion_tokens": 1, "total_tokens": 50})
    ).usage
    assert (usage.output_tokens, usage.reasoning_tokens) == (41, 40)


@pytest.mark.parametrize("saved", [{"score": 9}, ["Answer: 8", "Answer: 9"], {"choices": [{}, {}]}])
def test_an_unknown_object_or_several_replies_are_refused(saved, counts, small):
    with pytest.raises(NotAReply):
        reply_in(saved)
    write_lines("run.jsonl", [{"id": counts[0]["id"], "response": saved}])
    assert "give the text of one reply" in refusal("score", "run.jsonl", "--dataset", small)


@pytest.mark.parametrize("name", ["run.jsonl", "run.csv"])
def test_two_reply_columns_are_refused_until_one_is_chosen(name, counts, small):
    lines = [{"id": row["id"], "Response": row["answer"], "prediction": "999"} for row in counts]
    write_lines("run.jsonl", lines)
    Path("run.csv").write_text(table([lines[0].keys(), *(line.values() for line in lines)]))
    assert "'Response' and 'prediction'" in refusal("score", name, "--dataset", small)
    for column, accuracy in (("prediction", 0), ("response", 1)):
        assert scored(name, small, "--reply-column", column)["configs"]["EN_qa"]["primary"] == accuracy


def test_a_later_failure_does_not_replace_a_reply(counts, small):
    replies = [row["answer"] for row in counts], [None] * 10, [""] * 10, ["999"] * 5
    write_lines(
        "run.jsonl", [{"id": r["id"], "response": x} for own in replies for r, x in zip(counts, own, strict=False)]
    )
    found = scored("run.jsonl", small)
    assert (found["configs"]["EN_qa"]["primary"], found["counts"]["failed"]) == (0.5, 0)


@pytest.mark.parametrize(("asked", "scored_on"), [("letters", "default"), ("default", "words")])
def test_replies_to_other_names_are_told_so(asked, scored_on):
    rows = question_rows(build("asked", names=asked).location)
    write_lines("run.jsonl", [{"id": row["id"], "response": f"I get {row['answer']}"} for row in rows])
    (warning,) = scored("run.jsonl", build("other", names=scored_on).location)["warnings"]
    assert f"--names {asked}" in warning and "budget" not in warning
    assert "--names" not in str(scored("run.jsonl", "asked")["warnings"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("form", ["lines", "list", "csv"])
def test_a_file_of_many_blocks_reads_as_one(form, encoding, counts, small, monkeypatch):
    for module in (tabular, records):
        monkeypatch.setattr(module, "BLOCK", 1500)
    texts = [
        f"{'Counting. ' * 200}{'Voilà, déjà vu. ' * (at > 5)}\nAnswer: {r['answer']}" for at, r in enumerate(counts)
    ]
    lines = [{"id": row["id"], "response": text} for row, text in zip(counts, texts, strict=True)]
    content = {
        "lines": "\r\n".join(json.dumps(line, ensure_ascii=False) for line in lines),
        "list": json.dumps(lines, ensure_ascii=False, indent=1),
        "csv": table([["id", "response"], *(line.values() for line in lines)], delimiter=";"),
    }[form]
    Path("run.gz").write_bytes(gzip.compress(content.encode(encoding)))
    rows = vgcure_dataset.results("run.gz", small).rows
    assert (list(rows.reply), set(rows.score)) == (texts, {1})


@pytest.mark.slow
def test_long_replies_are_not_held_in_memory(small):
    rows = [row for row in question_rows(small) if row["answer_type"] == "truth"][:200]
    lines = [{"id": r["id"], "response": f"<think>{'hm ' * 33_000}</think>{r['answer']}"} for r in rows]
    write_lines("run.jsonl", lines)
    vgcure_dataset.results(write_lines("first.jsonl", lines[:1]), small)  # which imports all that it needs
    tracemalloc.start()
    results = vgcure_dataset.results("run.jsonl", small)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < Path("run.jsonl").stat().st_size / 2
    assert set(results.rows.score) == {1}
