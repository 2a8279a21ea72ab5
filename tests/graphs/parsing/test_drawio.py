"""A draw.io file is read as it is drawn, or refused with the cause."""

import base64
import zlib
from pathlib import Path
from urllib.parse import quote
from xml.sax.saxutils import quoteattr

import pytest
from helpers import outside_data

from vgcure_dataset import VGCureError
from vgcure_dataset.graphs.parsing import Hints, drawio_cells, read_graph


def cell(key, value, style, box=(0, 0, 0, 0), **attributes):
    listed = " ".join(f'{name}="{text}"' for name, text in ({"parent": 1} | attributes).items())
    geometry = '<mxGeometry x="{}" y="{}" width="{}" height="{}" as="geometry"/>'.format(*box)
    return f'<mxCell id="{key}" value={quoteattr(value)} style="{style}" {listed}>{geometry}</mxCell>'


def shape(key, value, style="html=1;", box=(0, 0, 0, 0), **attributes):
    return cell(key, value, style, box, vertex=1, **attributes)


def line(source, target, style="", value="", key="e", **attributes):
    return cell(key, value, style, edge=1, source=source, target=target, **attributes)


A, B = shape("a", "A", box=(100, 100, 80, 40)), shape("b", "B", box=(300, 100, 80, 40))


def model(*cells):
    return f'<mxGraphModel><root><mxCell id="0"/><mxCell id="1" parent="0"/>{"".join(cells)}</root></mxGraphModel>'


def packed(text):
    return base64.b64encode(zlib.compress(quote(text).encode(), wbits=-15)).decode()


def pages(*models):
    return f"<mxfile>{''.join(f'<diagram>{page}</diagram>' for page in models)}</mxfile>"


def contents(path, **hints):
    graph = read_graph(path, Hints(keep_names=True, **hints))
    edges = {(graph.names[a], label, graph.names[b]) for a, label, b in graph.among(range(len(graph.names)))}
    return graph, edges


def read(text, name="g.drawio", **hints):
    Path(name).write_text(text, encoding="utf-8")
    return contents(Path(name), **hints)


@pytest.mark.parametrize("name", ["g.drawio", "g.drawio.xml"])
def test_plain_and_compressed_files_are_alike(name):
    page = model(shape("a", "Zürich 100%"), B, line("a", "b", value="a+b"))
    for text in (page, pages(page), pages(f"\n {packed(page)}\n"), pages(model(), packed(page), "")):
        assert read(text, name)[1] == {("Zürich 100%", "a+b", "B")}


@pytest.mark.parametrize(
    ("value", "style", "shown"),
    [
        ("<b>W</b>eb<br>R&amp;D<div>two&nbsp; words</div>", "html=1", "Web R&D two words"),
        ("List<b> &amp;\nmore", "whiteSpace=wrap", "List<b> &amp; more"),
        ('x &lt; 3<span style="font-size: 0px;">%3CmxGraphModel</span><style>p {}</style>', "html=1", "x < 3"),
    ],
)
def test_a_name_is_the_text_that_is_shown(value, style, shown):
    assert read(model(shape("a", value, style), B, line("a", "b")))[1] == {(shown, "", "B")}


def test_wrappers_and_child_cells_give_labels():
    wrapped = """<UserObject id="c" label="Host %name%" name="db" placeholders="1"><mxCell vertex="1" parent="1"/>
        </UserObject><object id="f" label="No" by="me"><mxCell edge="1" source="a" target="c" parent="1"/></object>"""
    graph, edges = read(model(shape("l", "Yes", "edgeLabel", parent="e"), A, B, line("a", "b"), wrapped))
    assert edges == {("A", "Yes", "B"), ("A", "No", "Host db")} and len(graph.names) == 3


@pytest.mark.parametrize(
    ("style", "arrows"),
    [
        ("", {"AB"}),
        ("startArrow=classic;endArrow=none", {"BA"}),
        ("startArrow=openThin", {"AB", "BA"}),
        ("startArrow=oval;endArrow=block", {"AB"}),
        ("startArrow=open;endArrow=diamond", {"BA"}),
        ("endArrow=none", None),
        ("shape=link", None),
    ],
)
def test_arrowheads_give_the_direction(style, arrows):
    graph, edges = read(model(A, B, line("a", "b", style)))
    assert ({a + b for a, _, b in edges} if graph.directed else None) == arrows


def test_containers_notes_and_hidden_cells_are_not_nodes():
    graph, edges = read(
        model(
            shape("lane", "Sales", "swimlane", (0, 0, 900, 500)),
            shape("frame", "Zone", "dashed=1", (90, 90, 100, 60)),
            shape("title", "Figure 1", "text;html=1", (0, 600, 90, 20)),
            shape("badge", "1", "ellipse", (300, 100, 10, 10)),
            shape("group", "", "group", (500, 100, 80, 60), parent="lane"),
            shape("icon", "", "shape=image", (0, 0, 80, 40), parent="group"),
            shape("caption", "C", "text", (0, 40, 80, 20), parent="group"),
            shape("alone", "Alone", box=(700, 100, 80, 40), parent="lane"),
            '<mxCell id="layer" value="Draft" parent="0" visible="0"/>',
            shape("hidden", "H", parent="layer"),
            A + B + line("a", "b") + line("b", "group", key="f") + line("a", "hidden", key="g"),
            line("b", "a", "strokeColor=none", key="h"),
        )
    )
    assert sorted(graph.names) == ["A", "Alone", "B", "C"] and edges == {("A", "", "B"), ("B", "", "C")}
    assert "containers and tables (2), text that is attached to nothing (1), badges on nodes (1)" in graph.account()


FAR_APART = shape("a", "A"), shape("b", "B", box=(400, 0, 0, 0))
LIST = shape("t", "User", "swimlane;childLayout=stackLayout") + shape("row", "id", "text", parent="t")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (model(A, B, line("a", "")), "at the shape 'A' with a loose end"),
        (model(A, B, line("a", "b"), line("a", "e", key="f")), "ends on another line"),
        (model(A, B, line("a", "b"), line("b", "a", "endArrow=none", key="f")), "both directed and undirected"),
        (model(A, B, line("a", "b", "endArrow=ERmany")), "ERmany, which is no arrowhead"),
        (model(A, B, line("a", "b"), shape("y", "Yes", "text")), "'Yes', which is attached to no line"),
        (model(*FAR_APART, line("a", "b"), shape("n", "Nein", "text", (200, 9, 0, 0))), "'Nein', which is attached"),
        (model(A, LIST, line("a", "row")), "several fields, 'User'"),
        (model(A, LIST, line("a", "t")), "several fields, 'User'"),
        (model(A, shape("c", "C", collapsed=1), shape("b", "B", parent="c"), line("a", "b")), "collapsed"),
        (model(A, shape("b", "%date%", placeholders=1), line("a", "b")), "placeholder %date%"),
        (model(shape("a", "A", parent="b"), shape("b", "B", parent="a")), "hold each other"),
        (model(A, A), "one id"),
        (model(A, B), "has no edge"),
        (pages(model(A), packed(model(B))), "several pages"),
        (pages(packed(model(A))[:40]), "cut off"),
        (pages(packed(model(A) + " " * 9_000)), "inflates to over"),
        (pages(packed('<!DOCTYPE a [<!ENTITY b "c">]>' + model(A))), "XML entities"),
        ('<!DOCTYPE a [<!ENTITY b "c">]>' + model(A), "XML entities"),
    ],
    ids=lambda value: value[-20:],
)
def test_what_cannot_be_read_rightly_is_refused(text, cause, monkeypatch):
    monkeypatch.setattr(drawio_cells, "MOST_BYTES", 9_000)
    with pytest.raises(VGCureError, match=f"g.drawio.*{cause}"):
        read(text)


def test_a_real_flowchart_in_lanes():
    graph, edges = contents(outside_data("VGCURE_DIAGRAMS") / "drawio/cross_functional_flowchart_1.xml")
    assert (len(graph.names), len(edges)) == (11, 13)
    assert sorted(label for _, label, _ in edges if label) == ["No"] * 3 + ["Yes"] * 3
