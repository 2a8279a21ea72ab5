"""A user's file is read as the graph that it holds, or refused with the cause."""

import gzip
import json
from pathlib import Path

import networkx as nx
import pytest
from helpers import DATA, cli, question_rows, refusal, table
from hypothesis import given
from hypothesis import strategies as st

from vgcure_dataset import VGCureError
from vgcure_dataset.graphs.parsing import Hints, read_graph

CASES = json.loads((DATA / "files" / "expected.json").read_bytes())
REFUSED = {  # the cases that are refused, with words of the cause or the remedy
    "nested.graphml": "nested graphs",
    "relation-first.tsv": "--columns",
    "neo4j-apoc.csv": "nodes and relationships together",
    "gephi-nodes.csv": "node table (Id, Label), not an edge list; give the edges file",
    "gephi-edges-contradicted.csv": "undirected, by its Type column, so its edges have no direction to keep",
    "triples.nt": "RDF (N-Triples, Turtle or the like), which is not read; convert it to a CSV",
    "edges.xlsx": "workbook, which is not read; save it as CSV",
    "adjacency.csv": "adjacency matrix; give one edge on each row",
    "cyrillic-1251.csv": "is not known; give --encoding, or save it as UTF-8",
    "complete13.csv": "too dense to draw whole; give --nodes",
}
CHAIN = [("Ada", "mentor", "Bo"), ("Bo", "reviewer", "Cy"), ("Cy", "mentor", "Di")]
BARE = [(a, "", b) for a, _, b in CHAIN]
NODES = "".join(f'<node id="{name}"/>' for name in ("Ada", "Bo", "Cy", "Di"))
VERTICES = '*Vertices 4\n1 "Ada"\n2 "Bo" 0.1 0.2\n3 Cy\n4 "Di"\n'


def read(name, content, **hints):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_graph(Path(name), Hints(**{"keep_names": True} | hints))


def triples(graph):
    found = [(graph.names[a], r, graph.names[b]) for a, r, b in graph.among(range(len(graph.names)))]
    return sorted(found if graph.directed else [(min(a, b), r, max(a, b)) for a, r, b in found])


def rows(heading, form):
    return "\n".join([*([heading] if heading else []), *(form.format(a=a, r=r, b=b) for a, r, b in CHAIN)]) + "\n"


def records(form):
    return "[" + ",".join(form.replace("A", a).replace("R", r).replace("#", b) for a, r, b in CHAIN) + "]"


def yed(*arrows):
    edges = "".join(
        f'<edge source="{a}" target="{b}"><data key="e"><y:PolyLineEdge><y:Arrows source="{tail}" target="{head}"/>'
        "</y:PolyLineEdge></data></edge>"
        for (a, _, b), (tail, head) in zip(CHAIN, arrows, strict=True)
    )
    return (
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml">'
        f'<key id="e" for="edge" yfiles.type="edgegraphics"/>'
        f'<graph edgedefault="directed">{NODES}{edges}</graph></graphml>'
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_each_case(name):
    case = CASES[name]
    command = ("build", "--from", DATA / "files" / name, "--keep-names", "--jobs", 1, *case["flags"])
    if name in REFUSED:
        assert case.get("refuse") or case["or_refuse"]
        assert REFUSED[name] in refusal(*command)
        return
    result = cli(*command)
    assert result.code == 0, result.err
    graph = json.loads(question_rows("vgcure")[0]["graph"])
    has_relations = case["edges"][0][1] is not None
    found = [[a, relation if has_relations else None, b] for a, relation, b in graph["edges"]]
    assert (graph["directed"], sorted(found)) == (case["directed"], sorted(case["edges"]))
    assert len(graph["nodes"]) == len(case["edges"]) + 1 + (name == "neo4j-bipartite.csv")
    assert ("with random relations" in result.err) != has_relations


@pytest.mark.parametrize(
    ("content", "hints", "wanted"),
    [
        (rows("source,head,relation,tail", "wiki,{a},{r},{b}"), {}, CHAIN),
        (rows("source,target,start,end,label", "{a},{b},2001-05-01,2003,{r}"), {}, CHAIN),
        (rows("subject,predicate,object,relation", "{a},{r},{b},RO:1"), {}, CHAIN),
        (rows(":START_ID(Person),:END_ID(Person),label,:TYPE", "{a},{b},x,{r}"), {}, CHAIN),
        (rows(",source_id,rel_type,target_id", "7,{a},{r},{b}"), {}, CHAIN),
        (rows("Source,Target,Type,Label", "{a},{b},Directed,{r}"), {"directed": None}, CHAIN),
        (rows("from,how,to", "{a},{r},{b}"), {}, CHAIN),
        (rows("person,relation,other", "{a},{r},{b}"), {}, CHAIN),
        (rows("source,weight,target", "{a},0.5,{b}"), {}, BARE),
        (rows("source,target,edge_id,since,colour", "{a},{b},e{a},3 May 2020,red"), {}, BARE),
        (rows("source,target,note", "{a},{b},{r}"), {"columns": "source,note,target"}, CHAIN),
        (rows("source,target,note", "{a},{b},{r}"), {"columns": "source,target"}, BARE),
        (rows("source,target,note", "{a},{b},{r}"), {"keep_names": False}, BARE),
        (rows("A title\nWho,Whom,Role,Year", "{a},{b},{r},2001"), {"columns": ["who", "role", "whom"]}, CHAIN),
        (rows("", "{r} {a} {b}"), {"columns": "2,1,3"}, CHAIN),
        (rows("", "{a} {b} {{'weight': 1, 'relation': '{r}'}}"), {}, CHAIN),
        (rows("", "{a} {b} {{}}"), {}, BARE),
        (rows("", "{a} -> {b}"), {}, BARE),
        (rows("% asym posweighted", "{a} {b} 1 1200000000"), {}, BARE),
        (rows("| source | relation | target |\n|---|---|---|", "| {a} | {r} | {b} |"), {}, CHAIN),
        (rows("source,target,weight", "{a},{b},2") + "Total,3,6\n", {}, BARE),
        (rows("protein1 protein2 score", "{a} {b} 900"), {}, BARE),
        (rows("SOURCE_TOWN,TARGET_TOWN,label", "{a},{b},{r}"), {}, CHAIN),
        ('"from" "to"\n"1" "Ada" "Bo"\n"2" "Bo" "Cy"\n"3" "Cy" "Di"\n', {}, BARE),
        (",0,1\n0,Ada,Bo\n1,Bo,Cy\n2,Cy,Di\n", {"columns": "2,3"}, BARE),
        (rows("% sym\n% 3 4 4", "{a} {b}"), {}, BARE),
        (rows("", "{a},{r},{b}") + "# Ada,mentor,Di\n# from wiki, May, 2020\n", {}, CHAIN),
        (rows("", "{a},{r},{b}") + "# of hats,mentor,Di\n", {}, [("# of hats", "mentor", "Di"), *CHAIN]),
        (rows("", "{a},{r},{b}") + "head,mentor,tail\nDi,mentor,Eve\n", {}, None),
    ],
)
def test_tables(content, hints, wanted):
    wanted = wanted or [*CHAIN, ("Di", "mentor", "Eve"), ("head", "mentor", "tail")]
    assert triples(read("a.csv", content, **{"directed": True} | hints)) == wanted


@pytest.mark.parametrize(
    ("name", "content", "directed", "wanted"),
    [
        ("a.net", VERTICES + '*Arcs\n*Edges\n1 2 1 l "mentor"\n2 3 1 l reviewer\n3 4 1 l mentor', False, CHAIN),
        ("a.net", VERTICES + '*Arcs :1 "mentor"\n1 2\n3 4\n% and\n*Arcs :2 "reviewer"\n2 3\n', True, CHAIN),
        ("a.net", VERTICES + "*Arcs\n1 2 1.0 relation mentor p Dots\n", True, CHAIN[:1]),
        ("a.dot", "digraph { s [style=invis]; s -> Ada; Ada -> Bo [xlabel=mentor] }", True, CHAIN[:1]),
        ("a.json", '{"directed":true,"edges":[{"from":"Bo","to":"Ada","arrows":"from"}]}', True, BARE[:1]),
        (
            "a.json",
            '{"options":{"type":"undirected"},"edges":[{"source":{"id":"Ada"},"target":"Bo"}]}',
            False,
            BARE[:1],
        ),
        (
            "a.json",
            '{"graph":{"nodes":{"a":{"label":"Ada"},"b":{"label":"Bo"}},"edges":[{"source":"a","target":"b"}]}}',
            True,
            BARE[:1],
        ),
        ("a.dot", "graph { edge [dir=forward]; Ada -- Bo -- Cy; Di -- Cy [dir=back] }", True, BARE),
        ("a.dot", "digraph { edge [arrowhead=none, color=red]; Ada -> Bo -> Cy -> Di; x [style=invis] }", False, BARE),
        (
            "a.dot",
            "digraph { edge [label=mentor]; Ada -> Bo; Cy -> Di; Bo -> Cy [label=<<b>reviewer</b>>] }",
            True,
            CHAIN,
        ),
        ("a.graphml", yed(*[("standard", "none")] * 3), True, [(b, "", a) for a, _, b in CHAIN]),
        (
            "a.graphml",
            f'<graphml><graph edgedefault="directed">{NODES}<edge source="Ada" target="Bo"/></graph></graphml>',
            True,
            BARE[:1],
        ),
        (
            "a.json",
            '{"directed":true,"edges":' + records('{"from":"A","to":"#","properties":{"type":"R"}}') + "}",
            True,
            CHAIN,
        ),
        (
            "a.json",
            '{"directed":true,"nodes":[{"id":"Ada"},{"id":"Bo"}],"links":[{"source":0,"target":1}]}',
            True,
            BARE[:1],
        ),
        (
            "a.xml",
            '<gexf xmlns="http://gexf.net/1.3"><graph><nodes>'
            + NODES
            + '</nodes><edges><edge source="Ada" target="Bo" type="directed" label="mentor"/></edges></graph></gexf>',
            True,
            CHAIN[:1],
        ),
    ],
)
def test_documents(name, content, directed, wanted):
    graph = read(name, content)
    assert (graph.directed, triples(graph)) == (directed, wanted)
    assert sorted(graph.names) == ["Ada", "Bo", "Cy", "Di"][: len(graph.names)]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.csv", rows("source,target,note", "{a},{b},{r}"), "--columns 'source,note,target'"),
        ("a.csv", rows("subject,object,source,target", "{a},{b},x,y"), "whether the nodes are"),
        ("a.csv", rows("source,target,type,label", "{a},{b},{r},x"), "whether the relation is type or label"),
        ("a.csv", rows("drug,relation,target,source", "{a},{r},{b},wiki"), "whether source or drug is a node"),
        ("a.csv", "Ada,Lab,works\nBo,Lab,leads\nCy,Shop,owns\n", "--columns"),
        ("a.csv", "source,target\nsource,a\na,target\n", "--header or --no-header"),
        ("a.csv", "Source,Target,Type\na,b,Directed\nb,c,Undirected\n", "both directed and undirected"),
        ("a.tsv", "% bip unweighted\n1 1\n1 2\n", "bipartite"),
        ("a.csv", "source,target\n1,2.0\n2,3.0\n", "both 2 and 2.0"),
        ("a.csv", "user1,user2\nuser3,user4\nuser4,user5\n", "--header or --no-header"),
        ("a.txt", "a -> b\nb <- c\n", "point back"),
        ("a.json", '{"source":"a","target":"b"}\n{"source":"b","target":"c"}\n', "JSON Lines"),
        ("a.json", records('{"source":"A","target":"#","key":"R"}'), "--columns 'source,multikey,target'"),
        ("a.txt", "0 1 0\n0 0 1\n1 0 0\n", "adjacency matrix"),
        ("a.txt", "<urn:a> <urn:r> <urn:b> .\n", "RDF"),
        ("a.csv.gz", gzip.compress(b"source,target\na,b\n", mtime=0)[:-9], "Cannot unpack"),
        ("a.net", VERTICES + "*Arcs\n1 2\n*Edges\n2 3\n", "both directed and undirected"),
        ("a.net", VERTICES + "*Arcslist\n1 2 3\n", "Arcslist section"),
        ("a.dot", 'digraph { node [shape=record]; a [label="Ada|42"]; a -> b }', "several fields"),
        ("a.dot", "digraph { a -> b } digraph { c -> d }", "several graphs"),
        ("a.dot", "digraph { a -> b [role=mentor] }", "--columns 'source,role,target'"),
        ("a.graphml", yed(("none", "none"), *[("none", "standard")] * 2), "both directed and undirected"),
        ("a.json", records('{"source":"A","target":"#","role":"R"}'), "--columns 'source,role,target'"),
        ("a.json", '{"nodes":[{"id":1},{"id":2}],"links":[{"source":"1","target":"2"}]}', "name none of its nodes"),
        ("a.xml", "<rdf/>", "export it as GraphML"),
        ("a.dat", "a b\n", "convert it to a CSV"),
    ],
)
def test_what_could_be_another_graph_is_refused(name, content, words):
    with pytest.raises(VGCureError) as refused:
        read(name, content, directed=True)
    assert words in str(refused.value)


def test_the_account_says_what_was_read_and_left_out():
    content = "Notes\n" + rows("from;to;label;weight", "{a};{b};{r};1") * 2 + "# Café\n"
    assert read("a.csv", content.encode("cp1252"), directed=False).account() == (
        "encoding: windows-1252 (a guess; if names come out wrong, give --encoding); source: column from; "
        "relation: column label; target: column to; undirected; left out: column weight, rows above the data (1), "
        "repeated headers (1), comments (1), parallel edges (3)"
    )


def test_an_encoding_can_be_named():
    data = (DATA / "files" / "cyrillic-1251.csv").read_bytes()
    assert "Москва" in read("a.csv", data, directed=True, encoding="cp1251").names
    for encoding, words in (("utf-8", "is not in the encoding"), ("cyrilic", "Unknown --encoding")):
        with pytest.raises(VGCureError, match=words):
            read("a.csv", data, directed=True, encoding=encoding)


NAMES = st.lists(
    st.text("abé€ŒЖ東→'\",;|. ", min_size=1, max_size=6).map(str.strip).filter(bool), min_size=3, unique=True
)


@pytest.mark.slow
@given(NAMES, st.sampled_from(",;\t|"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.sampled_from(["", ".gz"]))
def test_any_names_come_through_a_table(names, separator, encoding, packed):
    wanted = [(a, names[0], b) for a, b in nx.utils.pairwise(names)]
    data = table([("Source", "RELATION", "target"), *wanted], delimiter=separator).encode(encoding)
    assert triples(read(f"a.csv{packed}", gzip.compress(data) if packed else data, directed=True)) == sorted(wanted)
