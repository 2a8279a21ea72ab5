"""Quizzes, and the files that people would save from them."""

import json
import re
from pathlib import Path

from helpers import succeeds, write_lines

from vgcure_dataset.core.row import config_of
from vgcure_dataset.dataset.store.dataset import Dataset
from vgcure_dataset.evaluation.protocol import quiz_id


def written_quiz(*arguments, out="quiz.html"):
    """The questions of a new page, as its script gets them."""
    succeeds("quiz", *arguments, "--out", out)
    data = re.search(r'type="application/json">(.*?)</script>', Path(out).read_text(encoding="utf-8"))[1]
    return json.loads(data)["questions"]


def rows_of(questions):
    ids = [question["line"]["id"] for question in questions]
    dataset = Dataset.open(questions[0]["line"]["vgcure_quiz"]["dataset"])
    configs = set(map(config_of, ids))
    real = [row["id"] for config in configs for row in dataset.rows(config, ["id"]) if quiz_id(row["id"]) in ids]
    rows = {quiz_id(row["id"]): row for config in configs for row in dataset.rows_where(config, "id", real)}
    return [rows[name] for name in ids]


def saved(path, person, questions, replies):
    pairs = zip(questions, replies, strict=True)
    return write_lines(path, [question["line"] | {"response": reply, "person": person} for question, reply in pairs])


def scored(*arguments):
    return json.loads(succeeds("score", *arguments, "--json"))
