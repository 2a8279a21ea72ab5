"""Seeing against reasoning, on simulated models whose true cause of error is known."""

import json
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from helpers import question_rows, succeeds, write_lines, write_run

from vgcure_dataset import Graph, Stored, evaluate, results
from vgcure_dataset.core import registry
from vgcure_dataset.core.row import config_of


def task_of(row):
    return registry.tasks()[config_of(row["id"])]


def misread(row):
    """The row's graph with two edges lost and one added."""
    graph, rng = Graph.from_json(row["graph"]), Random(row["graph_id"])
    a, b = rng.choice([(a, b) for a in graph.nodes for b in graph.nodes if a != b and b not in graph.around(a)])
    return replace(graph, edges=(*rng.sample(graph.edges, len(graph.edges) - 2), (a, graph.edges[0][1], b)))


def transcribed(graph):
    return "\n".join(f"{a} {'->' if graph.directed else '--'} {b}{w and f' (weight {w})'}" for a, w, b in graph.edges)


def poor_eyes(row):
    if row["task"] == "edges":
        return transcribed(misread(row))
    return f"Let me see.\nAnswer: {task_of(row).solve(misread(row), tuple(re.findall(r'E[0-9]+', row['question'])))}"


def poor_reasoning(row):
    if row["task"] == "edges":
        return transcribed(Graph.from_json(row["graph"]))
    return f"Answer: {next(iter(task_of(row).baselines.values()))(Stored(row, registry.wording()))}"


@pytest.fixture(scope="module")
def rows(algorithms):
    return question_rows(algorithms)


def split_of(replies, dataset):
    return json.loads(succeeds("score", write_run("run", replies), "--dataset", dataset, "--json")).get("seeing")


@pytest.mark.parametrize(("model", "cause"), [(poor_eyes, "saw wrongly"), (poor_reasoning, "reasoned wrongly")])
def test_wrong_answers_are_put_down_to_their_true_cause(algorithms, rows, model, cause):
    scored = results({"run": {row["id"]: model(row) for row in rows}}, algorithms).rows
    wrong = scored[(scored["task"] != "edges") & (scored["score"] < 1)]
    assert len(wrong) > 15 and Counter(wrong["cause"]) == {cause: len(wrong)}
    assert scored["cause"].count() == len(wrong)


def test_a_solver_is_scored_on_the_transcription(algorithms, rows):
    sharp, blurred = (split_of({r["id"]: model(r) for r in rows}, algorithms) for model in (poor_reasoning, poor_eyes))
    assert sharp["solver_on_its_transcription"]["value"] == 1 > 0.1 > sharp["from_the_picture"]["value"]
    assert 0 < blurred["solver_on_its_transcription"]["value"] < 0.7


@pytest.mark.parametrize(
    ("answer", "transcription", "cause", "solver"),
    [
        ({"response": "999"}, {"response": "{a} -> {b}: 999"}, "saw_wrongly", 0),
        ({"response": "999"}, {"response": "{a} -> {b}: 998"}, "neither", 0),
        ({"response": "999"}, {"response": "{gold}"}, "reasoned_wrongly", 1),
        ({"response": "First, I", "finish_reason": "length"}, {"response": "{gold}"}, "no_answer", 1),
        ({"response": "0"}, {"response": "I cannot see it."}, "no_transcription", 0),
        ({"response": "0"}, {"response": "{gold:.{open}}, [{b}, {a}, 1], [", "cut_off": True}, "no_transcription", 0),
        ({"response": "0"}, {"response": "{a} -> {b}"}, "no_transcription", 0),
        ({"response": "9"}, {"response": "{a} -> {b}: 9\nE", "finish_reason": "length"}, "no_transcription", 0),
        ({"response": "999"}, {"response": None}, "no_transcription", None),
        ({"response": "999"}, None, "no_transcription", None),
        ({"response": None}, {"response": "{gold}"}, None, None),
    ],
)
def test_lost_replies_are_not_blamed_on_either(algorithms, rows, answer, transcription, cause, solver):
    """Beside one picture whose replies are both right."""
    flows = [row for row in rows if row["task"] == "max_flow" and row["answer"] != "9"][:2]
    edges = [row for flow in flows for row in rows if (row["task"], row["graph_id"]) == ("edges", flow["graph_id"])]
    lines = [{"id": row["id"], "response": row["answer"]} for row in (flows[0], edges[0])]
    lines.append({"id": flows[1]["id"], **answer})
    if transcription:
        a, b = re.findall(r"E\d+", flows[1]["question"])
        gold = edges[1]["answer"]
        text = transcription["response"] and transcription["response"].format(a=a, b=b, gold=gold, open=len(gold) - 1)
        lines.append({"id": edges[1]["id"], **transcription, "response": text})
    found = json.loads(succeeds("score", write_lines("run.jsonl", lines), "--dataset", algorithms, "--json"))["seeing"]
    assert {name for name, count in found.items() if count == 1} == {cause} - {None}
    exact = found["solver_on_its_transcription"]
    assert (exact["n"], exact["value"]) == ((1, 1) if solver is None else (2, (1 + solver) / 2))


def test_failed_requests_widen_the_splits_intervals_and_a_mean_of_fewer_tasks_says_so(algorithms, rows):
    replies = {row["id"]: row["answer"] if place % 2 else None for place, row in enumerate(rows)}
    replies |= {row["id"]: row["answer"] for row in rows if row["task"] == "edges"}
    replies |= {row["id"]: None for row in rows if row["task"] == "cycle"}
    scored = results({"run": replies}, algorithms)
    for way in ("from_the_picture", "solver_on_its_transcription"):
        assert scored.json()["seeing"][way]["value"] == 1 and scored.json()["seeing"][way]["interval"][0] < 0.5
    assert "run: 6 of 7 tasks" in scored.text(tables="seeing-against-reasoning")


def test_a_run_without_transcriptions_has_no_split(algorithms, rows):
    assert split_of({row["id"]: "No" for row in rows if row["task"] != "edges"}, algorithms) is None


@pytest.mark.slow
def test_the_report_has_the_chart_and_a_sentence_with_the_score_from_text(algorithms, rows):
    flows = {row["question"]: row["answer"] for row in rows if row["task"] == "max_flow"}

    def model(picture, prompt):
        return "[[E1, E2, 1]]" if picture else next(flows[question] for question in flows if question in prompt)

    evaluate(model, "algorithms_max_flow,algorithms_edges", dataset=algorithms, out="picture")
    evaluate(model, "algorithms_max_flow", dataset=algorithms, out="text", input="text")
    succeeds("report", "picture", "text", "--dataset", algorithms, "--out", "report.html")
    page = Path("report.html").read_text()
    assert page.count('alt="Seeing against reasoning"') == 1
    assert page.count("would get 0% from its transcription; from text it solves 100%.") == 1
