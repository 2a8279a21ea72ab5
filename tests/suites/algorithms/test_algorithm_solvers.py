"""The solvers and the tests of a solution, against brute force and against NLGraph's answers."""

import gzip
import json
import re
from itertools import combinations, pairwise, permutations

import pytest
from helpers import graphs, outside_data
from hypothesis import given

from vgcure_dataset import Graph
from vgcure_dataset.suites.algorithms import solvers

ENDS = ("E1", "E2")
SMALL = graphs(most_nodes=5, most_edges=8).map(
    lambda graph: Graph(graph.directed, graph.nodes, tuple((a, r[1:], b) for a, r, b in graph.edges))
)


def weights(graph):
    return {(a, b): int(label) for a, label, b in graph.arcs}


def lists(graph):
    return [order for size in range(2, len(graph.nodes) + 1) for order in permutations(graph.nodes, size)]


def paths(graph):
    return [order for order in lists(graph) if set(pairwise(order)) <= weights(graph).keys()]


def assert_exact(solve, is_valid, graph, right, asked=()):
    """The test accepts just the right lists, and the solver finds one if there is any."""
    assert {order for order in lists(graph) if is_valid(order, graph, asked)} == set(right)
    found = solve(graph, asked)
    assert tuple(found) in right if right else found is None


@given(SMALL)
def test_paths_cycles_and_orders_are_those_that_brute_force_finds(graph):
    steps, every = weights(graph), paths(graph)
    whole = [path for path in every if len(path) == len(graph.nodes)]
    assert_exact(solvers.hamilton_path, solvers.is_hamilton_path, graph, whole)
    rings = [path for path in every if (path[-1], path[0]) in steps and (graph.directed or len(path) > 2)]
    assert_exact(solvers.cycle, solvers.is_cycle, graph, rings)
    lengths = {path: sum(map(steps.get, pairwise(path))) for path in every if (path[0], path[-1]) == ENDS}
    best = [path for path in lengths if lengths[path] == min(lengths.values())]
    best += [] if graph.directed else [path[::-1] for path in best]
    assert_exact(solvers.shortest_path, solvers.is_shortest_path, graph, best, ENDS)
    assert solvers.are_connected(graph, ENDS) == bool(best)
    if graph.directed:
        orders = [one for one in permutations(graph.nodes) if steps.keys() <= set(combinations(one, 2))]
        assert_exact(solvers.topological_order, solvers.is_topological_order, graph, orders)


@given(SMALL)
def test_the_flow_is_the_narrowest_cut(graph):
    others = graph.nodes[2:]
    sides = [{"E1", *some} for size in range(len(others) + 1) for some in combinations(others, size)]
    cuts = [sum(weight for (a, b), weight in weights(graph).items() if a in side and b not in side) for side in sides]
    assert solvers.max_flow(graph, ENDS) == min(cuts)


@given(SMALL.filter(lambda graph: not graph.directed))
def test_just_the_largest_matchings_are_accepted(graph):
    choices = [some for size in (1, 2, 3) for some in combinations(combinations(graph.nodes, 2), size)]
    apart = [one for one in choices if set(one) <= weights(graph).keys() and len(set(sum(one, ()))) == 2 * len(one)]
    best = [one for one in apart if len(one) == max(map(len, apart))]
    assert [one for one in choices if solvers.is_maximum_matching(one, graph)] == best
    assert tuple(map(tuple, solvers.matching(graph))) in best


def test_a_hopeless_search_for_a_hamilton_path_is_given_up(monkeypatch):
    monkeypatch.setattr(solvers, "MOST_DEAD_ENDS", 50)
    lopsided = Graph(False, tuple("abcdefVWXY"), tuple((a, "", b) for a in "abcdef" for b in "VWXY"))
    with pytest.raises(ValueError, match="too large"):
        solvers.hamilton_path(lopsided)


def numbers(text):
    return re.findall(r"\d+", text)


def nlgraph(task, question):
    """One of its questions as a graph, and the nodes that are asked about."""
    text, asking = question.split("\nQ:")
    if task == "matching":
        edges = [(f"a{a}", "", f"j{b}") for a, b in re.findall(r"Applicant (\d+) is interested in job (\d+)", text)]
    else:
        edge = r"(?:\(|node )(\d+)(?:,| and node | to node | should be visited before node )(\d+)(?: with \w+ (\d+))?"
        edges = [(a, weight, b) for a, b, weight in re.findall(edge, text)]
    every = [str(node) for last in re.findall(r"from 0 to (\d+)", text)[:1] for node in range(int(last) + 1)]
    nodes = {*every, *numbers(asking), *(end for edge in edges for end in edge[::2])}
    return Graph(task in ("flow", "topology"), tuple(sorted(nodes)), tuple(edges)), tuple(numbers(asking))


def agrees(task, graph, asked, answer):
    """Their answer passes our test, and so does our solver's."""
    if task == "connectivity":
        return solvers.are_connected(graph, asked) == ("yes" in answer)
    if task == "flow":
        return solvers.max_flow(graph, asked) == int(numbers(answer)[-1])
    if task == "cycle":
        ring = solvers.cycle(graph)
        return bool(ring and solvers.is_cycle(ring, graph)) if answer.startswith("Yes") else ring is None
    pairs = [(f"a{a}", f"j{b}") for a, b in re.findall(r"applicant (\d+): job (\d+)", answer)]
    solve, is_valid, theirs = {
        "matching": (solvers.matching, solvers.is_maximum_matching, pairs),
        "shortest_path": (solvers.shortest_path, solvers.is_shortest_path, numbers(answer)[2:-1]),
        "hamilton": (solvers.hamilton_path, solvers.is_hamilton_path, numbers(answer)),
        "topology": (solvers.topological_order, solvers.is_topological_order, numbers(answer)),
    }[task]
    return is_valid(theirs, graph, asked) and is_valid(solve(graph, asked), graph, asked)


@pytest.mark.slow
def test_we_agree_with_every_answer_of_nlgraph():
    results = {}
    for path in outside_data("VGCURE_NLGRAPH").glob("*.json.gz"):
        task, cases = path.name.partition(".")[0], json.loads(gzip.decompress(path.read_bytes()))
        for number, case in enumerate(cases.values() if isinstance(cases, dict) else cases):
            results[task, number] = agrees(task, *nlgraph(task, case["question"]), case["answer"])
    assert len(results) == 5782 and [case for case, agreed in results.items() if not agreed] == []
