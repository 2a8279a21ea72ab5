"""The suite as it is built, verified and asked."""

import json
from collections import Counter
from itertools import islice

import networkx as nx
import pytest
from helpers import question_rows, refusal, succeeds

from vgcure_dataset import Condition, Graph, Stored, is_for_training, problems, score, write_list
from vgcure_dataset.core import registry
from vgcure_dataset.dataset.store.dataset import Dataset
from vgcure_dataset.evaluation import protocol
from vgcure_dataset.suites.algorithms import SUITE, tasks
from vgcure_dataset.suites.algorithms.problems import BY_CODE

TASKS = {task.code: task for task in SUITE.tasks}


@pytest.fixture(scope="module")
def stored(algorithms):
    rows = question_rows(algorithms)
    return lambda code: [Stored(row, registry.wording()) for row in rows if row["task"] == code]


def test_it_verifies_and_each_picture_has_a_problem_and_a_transcription(algorithms, stored):
    assert "Fewest edges" in succeeds("verify", algorithms, "--jobs", 1)
    posed = [one.row for code in BY_CODE for one in stored(code)]
    assert Counter(row["graph_id"] for row in posed) == Counter({one.row["graph_id"] for one in stored("edges")})
    assert {row["variant"] for row in posed} == {"size_1", "size_2", "size_3"}
    assert not any(is_for_training(Graph.from_json(row["graph"])) for row in posed)
    assert all(score(row, row["answer"]).value == 1 for row in question_rows(algorithms))


@pytest.mark.parametrize("code", TASKS)
def test_the_second_solver_finds_a_wrong_answer(stored, code):
    for one in stored(code):
        answer = one.row["answer"]
        items = answer[1:-1].split(", [" if answer.startswith("[[") else ", ")
        shorter = f"[{(', [' if answer.startswith('[[') else ', ').join(items[:-1])}]"
        wrong = {"Yes": "No", "No": "Yes"}.get(answer) or (str(int(answer) + 1) if answer.isdigit() else shorter)
        assert TASKS[code].check(Stored(one.row | {"answer": wrong}, one.wording))
        assert score(one.row, f"Answer: {wrong}").value < 1


@pytest.mark.parametrize("code", BY_CODE)
def test_no_shortcut_works(stored, code):
    """Of the smallest graphs, a shortcut may solve every other one, which is a sixth of all."""
    for size, most in {"size_1": 0.5, "size_2": 0, "size_3": 0}.items():
        rows = [one for one in stored(code) if one.row["variant"] == size]
        shares = {floor.accuracy for floor in tasks.floors(TASKS[code], rows)}
        assert shares == {0.5} if code == "connectivity" else max(shares) <= most


@pytest.mark.parametrize("code", BY_CODE)
def test_every_shortcut_is_caught_where_it_works(stored, code):
    """On a path drawn in the order of its names, on a triangle for the cycle, and on one edge for the rest."""
    count = {"cycle": 3, "max_flow": 3, "connectivity": 3}.get(code, 2)
    nodes = tuple(f"E{number + 1}" for number in range(count))
    pairs = [*nx.utils.pairwise(nodes, cyclic=code in ("cycle", "connectivity"))]
    graph = Graph(BY_CODE[code].directed, nodes, tuple((a, "3", b) for a, b in pairs))
    asked = (nodes[0], nodes[-1 if code == "max_flow" else 1])
    caught = set()
    for sign in (1, -1):
        boxes = {node: [sign * place**2 * 99] * 4 for place, node in enumerate(nodes)}
        row = {"graph": graph.to_json(), "question": " ".join(asked), "geometry": json.dumps({"nodes": boxes})}
        easy = Stored(row | {"answer": TASKS[code].solve(graph, asked)}, registry.wording())
        caught |= {floor.reader for floor in tasks.floors(TASKS[code], [easy] * tasks.FEWEST_JUDGED) if floor.problems}
    assert caught >= TASKS[code].baselines.keys()


def test_connectivity_comes_in_twos_that_differ_only_in_their_lines(stored):
    rows = sorted(stored("connectivity"), key=lambda one: one.row["graph_id"])
    for one, other in zip(rows[::2], rows[1::2], strict=True):
        assert {one.row["answer"], other.row["answer"]} == {"Yes", "No"} and one.row["prompt"] == other.row["prompt"]
        assert one.geometry["nodes"] == other.geometry["nodes"]
        assert dict(one.network.degree) == dict(other.network.degree)


def test_any_order_that_follows_the_arrows_is_right(stored):
    for one in stored("topological_order"):
        for order in islice(nx.all_topological_sorts(nx.DiGraph(one.network)), 3):
            assert score(one.row, f"I begin with {order[1]}.\n\nAnswer: {write_list(order)}").value == 1
            assert score(one.row, write_list(order[::-1])).value == 0


def test_a_problem_has_room_to_reason_and_its_text_has_the_weights(algorithms, stored):
    asked = protocol.eval_tasks()["algorithms_max_flow"]
    assert protocol.budget(Dataset.open(algorithms), asked, Condition()) == protocol.BUDGET + protocol.ROOM_TO_REASON
    one = stored("max_flow")[0]
    prompt = protocol.prompt(Condition("text"), one.wording, one.row)
    assert "picture" not in prompt and all(f"{a} -[{weight}]-> {b}" in prompt for a, weight, b in one.facts)


def test_training_problems_are_from_the_other_half_of_all_graphs():
    rows = list(islice(problems("algorithms_all", levels=[2]), 8))
    assert all(is_for_training(Graph.from_json(row["graph"])) and row["variant"] == "size_2" for row in rows)
    assert all(score(row, row["answer"]).value == 1 for row in rows)


def test_a_wording_that_names_the_end_first_is_refused(tmp_path):
    (tmp_path / "w.yaml").write_text("algorithms: {connectivity: {question: 'Is {b} reached from {a}?'}}")
    assert "{a} before {b}" in refusal("build", "algorithms", "--graphs", 1, "--jobs", 1, "--wording", "w.yaml")
