import json
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from helpers import DATA, build, cli, question_rows, refusal, succeeds, table

import vgcure_dataset
from vgcure_dataset.graphs.drawing.text import bundled_font
from vgcure_dataset.graphs.parsing import Hints, files, read_graph

TRIPLES = [
    ("NA", "knows", "007"),
    ("007", "knows", "node"),
    ("node", "part of", 'a"b'),
    ('a"b', "knows", "<b>"),
    ("<b>", "knows", "NA"),
    ("NA", "part of", "Paris, Café"),
    ("007", "knows", "Paris, Café"),
]
HEADER = ("source", "relation", "target")


def saved(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(name)


def triples_in(path):
    graph = read_graph(path, Hints(directed=True))
    return sorted((graph.names[a], r, graph.names[b]) for a, r, b in graph.among(range(len(graph.names))))


def network():
    return nx.DiGraph((a, b, {"label": relation}) for a, relation, b in TRIPLES)


@pytest.mark.parametrize(
    "content",
    [
        table([HEADER, *TRIPLES]).encode("utf-8-sig"),
        table([HEADER, *TRIPLES], delimiter="\t").encode("utf-16"),
        table([HEADER, *TRIPLES], delimiter=";").encode("cp1252"),
        table([["My graph"], [], ["Subject", " PREDICATE", "Object"], *TRIPLES[:3], ["", "", ""], *TRIPLES[3:], []]),
        table(TRIPLES, lineterminator="\n"),
        table([("To", "From", "Weight", "Label"), *((b, a, 1, r) for a, r, b in TRIPLES)]),
    ],
    ids=["bom", "utf-16", "cp1252", "title", "no header", "other order"],
)
def test_tables_as_people_save_them(content):
    assert triples_in(saved("edges.csv", content)) == sorted(TRIPLES)


def test_other_formats():
    nx.write_graphml(network(), "a.graphml")
    nx.write_gml(network(), "a.gml")
    saved("a.json", json.dumps(nx.node_link_data(network(), edges="links")))
    quoted = [[json.dumps(name, ensure_ascii=False) for name in triple] for triple in TRIPLES]
    saved("a.dot", "digraph {" + "".join(f"{a} -> {b} [label={r}];" for a, r, b in quoted) + "}")
    nx.write_gexf(network(), "a.gexf")
    saved("a.cyjs", json.dumps(nx.cytoscape_data(network())))
    for suffix in ("graphml", "gml", "json", "dot", "gexf", "cyjs"):
        assert triples_in(Path(f"a.{suffix}")) == sorted(TRIPLES), suffix


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "source,target\n", "no edge"),
        ("a.csv", "source,target\na,b\nc,\n", "Line 3"),
        ("a.csv", 'source,target\na,"b\nc,d\n', "never closes"),
        ("a.csv", "source,target\na,b\nParis, Texas,b\n", "quote names"),
        ("a.csv", "boss,worker\na,b\nb,c\n", "--header or --no-header"),
        ("a.csv", b"PK\3\4", "workbook"),
        ("a.dot", "digraph { a -> ", "as DOT"),
        ("a.graphml", "<graphml>", "as GraphML"),
        ("a.json", "[1]", "not node-link"),
        ("a.csv", "source,target\n東京,b\n", "--font"),
    ],
)
def test_bad_files_get_one_line(name, content, words):
    assert words in refusal("build", "--from", saved(name, content), "--directed", "--keep-names")
    assert not Path("vgcure").exists()


def test_direction_is_asked_for_and_limits_hold(monkeypatch):
    path = saved("a.csv", table(TRIPLES))
    assert "--directed or --undirected" in refusal("build", "--from", path)
    monkeypatch.setattr(files, "TABLE_BYTES", 10)
    assert "over the limit" in refusal("build", "--from", path, "--directed")


@pytest.mark.slow
def test_names_are_hidden_by_default_and_dropped_edges_are_counted():
    path = saved("a.csv", table([HEADER, *TRIPLES, ("NA", "likes", "NA"), ("NA", "likes", "007")]))
    result = cli("build", "--from", path, saved("b.tsv", "from\tto\na\tb\nb\tc\n"), "--directed", "--jobs", 1)
    assert "left out: self-loops (1), parallel edges (1)" in result.err
    rows = question_rows("vgcure")
    assert {(row["structure"], row["num_edges"]) for row in rows} == {("a", 7), ("b", 2)}
    assert not any("Paris" in row["graph"] + row["prompt"] or "knows" in row["graph"] for row in rows)
    succeeds("verify", "--jobs", 1)


@pytest.mark.slow
def test_kept_names_are_drawn_asked_and_read():
    build(from_graphs=network(), keep_names=True)
    rows = question_rows("vgcure")
    assert sorted(map(tuple, json.loads(rows[0]["graph"])["edges"])) == sorted(TRIPLES)
    assert {vgcure_dataset.score(row, row["answer"]).value for row in rows} == {1}
    succeeds("verify", "--jobs", 1)


@pytest.mark.slow
def test_another_font_draws_the_names_that_ours_lacks():
    font = bundled_font("STIXGeneral.ttf")
    options = ("--from", saved("a.csv", "source,target\nの,b\nb,c\n"), "--directed", "--keep-names", "--jobs", 1)
    assert "--font" in refusal("build", *options)
    succeeds("build", *options, "--font", font)
    succeeds("verify", "--jobs", 1, "--font", font)
    assert "--font" in refusal("show", "--out", "sheet.png")
    assert not Path("sheet.png").exists()
    succeeds("show", "--out", "sheet.png", "--font", font)


@pytest.mark.slow
def test_a_large_graph_is_sampled_for_all_22_tasks():
    dataset = build(from_graphs=[nx.barabasi_albert_graph(2000, 3, seed=0)], graphs=25)
    assert len(dataset.files.keys() - {"graphs", "mini"}) == 22
    assert [7 <= row["num_nodes"] <= 15 for row in dataset.rows("graphs")] == [True] * 25
    succeeds("verify", "--jobs", 1)


def test_graphs_from_a_generator_numpy_numbers_and_brackets_in_a_path():
    paths = (nx.path_graph(size) for size in (4, 5))
    folder = vgcure_dataset.build(
        from_graphs=paths, out="run [1]", graphs=np.int64(1), seed=np.int32(1), jobs=1, progress=False
    )
    assert sorted(vgcure_dataset.load("NNu_qa", folder, split="test")["answer"]) == ["4", "5"]


@pytest.mark.slow
def test_long_names_verify():
    build(from_graphs=DATA / "files" / "uri-names.csv", directed=True, keep_names=True, graphs=15)
    succeeds("verify", "--jobs", 1)
