"""One build names every file that it cannot use, and can build the rest."""

import json
import re
from pathlib import Path

import pytest
from helpers import cli, question_rows, refusal
from PIL import Image

DRAWING = """<mxGraphModel><root><mxCell id="a" value="A" vertex="1"/><mxCell id="b" value="B" vertex="1"/>
<mxCell id="e" edge="1" source="b" target="a"/></root></mxGraphModel>"""


def folder(files):
    """The folder ``in``, with a picture wherever a file has no text."""
    Path("in").mkdir()
    for name, text in files.items():
        if text is None:
            Image.linear_gradient("L").save(Path("in", name))
        else:
            Path("in", name).write_text(text, encoding="utf-8")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.png": None, "a.xlsx": "x"}, "a.xlsx is a workbook, which is not read"),
        ({"a.png": None, "a.odd": "x"}, "a.odd is not in a format that is read"),
        ({"a.gif": None, "a.drawio": DRAWING}, "a.gif is GIF, which is not read"),
        ({"a.drawio.svg": "x", "a.drawio": DRAWING}, "a.drawio.svg is SVG, which is not read"),
        ({"a.svg": "x", "a.puml": "x"}, "a.svg is SVG, which is not read"),
        ({"a.png": None, "a.svg": "x"}, "a.png has no graph file"),
        ({"a.svg": "x"}, "no pictures in a format that is read, only files such as a.svg"),
    ],
)
def test_a_format_that_is_not_read_is_not_called_missing(files, cause):
    folder(files)
    assert cause in refusal("build", "--pictures", "in", "--skip-bad")


def test_all_bad_files_are_named_and_the_rest_can_be_built():
    good = {"good.drawio.png": None, "good.drawio": DRAWING, "good.svg": "x", "good.md": "x"}
    folder(good | {"a.png": None, "b.png": "broken", "b.drawio": "<mxfile", "c.dot": "graph { a -- b }"})
    refused = cli("build", "--pictures", "in")
    lines = refused.err.splitlines()
    assert refused.code and not Path("vgcure").exists() and "--skip-bad to build only the 1 good picture" in lines[-1]
    for line, name in zip(lines, ("a.png", "b.png", "b.drawio", "c.dot"), strict=True):
        assert line.startswith("Error: ") and f"in/{name}" in line
    built = cli("build", "--pictures", "in", "--skip-bad", "--jobs", 1)
    assert not built.code and built.err.count("Skipped: ") == 4 and "3 left out" in built.out
    edges = [(row["graph_id"], row["answer"]) for row in question_rows("vgcure") if row["task"] == "edges"]
    assert edges == [("good", "[[B, A]]")]


def test_nodes_with_text_under_an_unknown_key_are_not_named_by_their_ids():
    def graph(key, texts):
        nodes = [{"id": name, key: text} for name, text in zip("ABC", texts, strict=True)]
        return json.dumps({"directed": True, "nodes": nodes, "edges": [{"source": "A", "target": "B"}]})

    named, plain = graph("content", ["Start", "Pay", "End"]), graph("kind", ["task", "task", "event"])
    folder({"a.png": None, "a.json": named, "b.png": None, "b.json": plain})
    assert re.search(r"a.json .* text under content.* only the 1 good", refusal("build", "--pictures", "in"))
