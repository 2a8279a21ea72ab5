"""What MCDGraph, VNA, VKG-QA and the VGCure variants promise beyond passing ``vgcure verify``."""

import json
from collections import Counter

import pytest
from helpers import build, outside_data, question_rows, succeeds

import vgcure_dataset
from vgcure_dataset import registry
from vgcure_dataset.graphs import knowledge
from vgcure_dataset.graphs.graph import Graph
from vgcure_dataset.graphs.synthetic import SYNTHETIC
from vgcure_dataset.seeds import seeded
from vgcure_dataset.store.dataset import Dataset


def tally(folder, config, *columns):
    return Counter(tuple(row[column] for column in columns) for row in Dataset.open(folder).rows(config))


def test_mcdgraph_is_balanced(small):
    assert list(tally(small, "mcdgraph_contrastive", "answer", "variant").values()) == [2] * 4
    assert tally(small, "mcdgraph_infilling", "variant") == {("node",): 4, ("relation",): 4}
    for row in Dataset.open(small).rows("mcdgraph_contrastive"):
        a, b = (set(Graph.from_json(row[column]).edges) for column in ("graph", "graph_b"))
        assert 4 <= row["num_nodes"] <= 8
        assert max(len(a - b), len(b - a)) == (row["answer"] == "No")
    for task in ("infilling", "contrastive", "description"):
        assert len({registry.wording()[key] for key in registry.wording().keys(f"mcdgraph.{task}.instructions")}) == 10


def test_vna_has_the_papers_conditions(small):
    assert list(tally(small, "vna_degree", "variant").values()) == [8] * 4
    assert list(tally(small, "vna_balance", "answer", "variant").values()) == [4] * 4
    assert len(tally(small, "vna_balance", "graph")) == 8
    assert tally(small, "vna_components", "variant") == {("definition",): 8, ("no_definition",): 8}


def test_vkgqa():
    sources = outside_data("VGCURE_SOURCES")
    dataset = build(suites="vkgqa", graphs=4, reverb=True, sources=sources)
    rows = question_rows("vgcure")
    assert len(dataset.files) == 14
    assert {row["structure"] for row in rows} == {"dbpedia50", "reverb45k", "metaqa"}
    assert 30_000 < len(knowledge.metaqa(sources.resolve()).graph.edges) < 40_000
    assert len(set(tally("vgcure", "vkgqa_connectivity", "answer", "variant").values())) == 1
    for row in rows:
        graph = Graph.from_json(row["graph"])
        assert len(graph.components()) == 1
        assert 1.2 <= len(graph.edges) / len(graph.nodes) <= 1.5
        gold = row["answer"] if row["answer"].startswith("[") else json.dumps(row["answer"])
        assert {vgcure_dataset.score(row, text).value for text in (row["answer"], f'{{"answer": {gold}}}')} == {1}
        assert vgcure_dataset.score(row, json.dumps(graph.nodes)).value == (
            (row["task"], row["variant"]) == ("text", "every")
        )
    succeeds("verify", "--jobs", 1)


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


@pytest.mark.parametrize("structure", SYNTHETIC)
def test_the_mean_degree_holds_as_graphs_grow(structure):
    def mean_degree(size):
        shapes = [SYNTHETIC[structure](seeded(i), size) for i in range(150)]
        return sum(2 * len(shape.pairs) for shape in shapes) / sum(shape.size for shape in shapes)

    assert mean_degree(50) == pytest.approx(mean_degree(None), rel=0.1)


def test_large_graphs_verify():
    rows = list(build(structures="er,sfn", nodes="48-50").rows("graphs"))
    assert [48 <= row["num_nodes"] <= 50 for row in rows] == [True] * 4
    succeeds("verify", "--jobs", 1)
