import json
from collections import Counter
from itertools import islice, permutations
from random import Random

import networkx as nx
from helpers import graphs, outside_data, read_lines
from hypothesis import given
from hypothesis import strategies as st

from vgcure_dataset import Stored
from vgcure_dataset.core import Question, registry
from vgcure_dataset.core.graph import Graph
from vgcure_dataset.suites.vgcure import solvers
from vgcure_dataset.suites.vgcure.checks import fault
from vgcure_dataset.suites.vgcure.counts import false_count
from vgcure_dataset.suites.vgcure.questions import questions
from vgcure_dataset.suites.vgcure.tasks import QUERIES


def asked(graph, seed):
    for entry in questions(graph, {node: node for node in graph.nodes}, registry.wording(), seed):
        if isinstance(entry, Question):
            yield entry
        else:
            pool, value = entry.tally()
            yield from entry.settle({pool: Counter([value])})


def test_solvers_give_the_authors_answers():
    checked = 0
    for case in read_lines(outside_data("VGCURE_CONFORMANCE")):
        graph = Graph.from_json(json.dumps(case))
        for query in case["queries"]:
            found, wanted = QUERIES[query["task"]].solve(graph, **query["slots"]), query["answer"]
            if query["task"] == "CP":
                found, wanted = sorted(map(list, found)), sorted(wanted)
            assert found == (set(wanted) if isinstance(found, set) else wanted), (case["image"], query)
            checked += 1
    assert checked == 515


def test_a_graph_that_can_be_checked_by_eye():
    edges = (("A", "R1", "B"), ("B", "R2", "C"), ("D", "R1", "A"), ("B", "R3", "A"), ("D", "R4", "C"))
    graph = Graph(True, tuple("ABCDE"), edges)
    assert (solvers.node_number(graph), solvers.edge_number(graph), solvers.degree(graph, "A")) == (5, 5, 3)
    assert solvers.nested_nodes(graph, "A", "R1", "R2") == {"C"}
    assert solvers.conjunction(graph, "B", "R2", "D", "R4") == {"C"}
    assert solvers.analogy(graph, "A", "B") == {"D"}
    assert solvers.nested_relations(graph, "A", "R1", "C") == {"R2"}
    assert sorted(solvers.paths(graph, "D", "C")) == [("D", "A", "B", "C"), ("D", "C")]
    assert not list(solvers.paths(graph, "C", "D"))


@given(graphs())
def test_paths_are_those_of_networkx(graph):
    network = nx.DiGraph((a, b) for a, _, b in graph.arcs)
    search = nx.all_simple_paths if graph.directed else nx.all_shortest_paths
    for a, b in permutations(network, 2):
        wanted = sorted(map(tuple, search(network, a, b))) if nx.has_path(network, a, b) else []
        assert sorted(solvers.paths(graph, a, b)) == wanted


def test_path_search_never_enters_a_dead_end():
    maze = [f"M{i}" for i in range(48)]  # a search of its paths would never end
    edges = [("A", "R1", "B"), ("A", "R1", "M0"), *((a, "R1", b) for a, b in permutations(maze, 2))]
    assert list(islice(solvers.paths(Graph(True, ("A", "B", *maze), tuple(edges)), "A", "B"), 2)) == [("A", "B")]


@given(graphs(), st.integers(0, 999))
def test_the_second_solver_accepts_every_answer_and_rejects_its_opposite(graph, seed):
    for question in asked(graph, seed):
        task = registry.tasks()[question.config]
        row = question._asdict() | {"task": task.code, "format": task.format, "graph": graph.to_json()}
        assert fault(Stored(row, registry.wording())) is None
        wrong = {"True": "False", "False": "True"}.get(question.answer, "99" if question.answer.isdigit() else "[E99]")
        assert fault(Stored(row | {"answer": wrong}, registry.wording()))


@given(graphs(), st.integers(0, 999))
def test_each_graph_gets_one_question_and_a_true_and_a_false_claim(graph, seed):
    rows = list(asked(graph, seed))
    for config in {row.config for row in rows}:
        answers = [row.answer for row in rows if row.config == config]
        assert sorted(answers) == ["False", "True"] if config.endswith("fc") else len(answers) == 1
    assert "[]" not in [row.answer for row in rows]
    assert len({row.prompt.split("\n")[0] for row in rows}) == 1


def test_false_counts_are_distributed_like_true_ones():
    truths, rng = Counter({3: 1000, 4: 4000, 5: 3000, 6: 1500, 9: 500}), Random(0)
    pairs = [(truth, false_count(truth, truths, rng)) for truth in truths.elements()]
    assert all(truth != false for truth, false in pairs)
    falses = Counter(false for _, false in pairs)
    assert all(abs(falses[value] - truths[value]) < 150 for value in truths)
