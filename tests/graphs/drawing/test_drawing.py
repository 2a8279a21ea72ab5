import io
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from helpers import graphs
from hypothesis import assume, given
from hypothesis import strategies as st
from PIL import Image

from vgcure_dataset.core.geometry import EdgeMark, Geometry, NodeMark
from vgcure_dataset.dataset.verification.pixels import pixel_faults
from vgcure_dataset.graphs.drawing import planar, png
from vgcure_dataset.graphs.drawing.arrange import arrange
from vgcure_dataset.graphs.drawing.layouts import LAYOUTS
from vgcure_dataset.graphs.drawing.legibility import faults
from vgcure_dataset.graphs.drawing.paint import paint
from vgcure_dataset.graphs.drawing.scene import Look
from vgcure_dataset.graphs.drawing.styles import STYLES

points = st.builds(complex, st.integers(-40, 40), st.integers(-40, 40))
ALONG = np.linspace(0, 1, 4001)


@given(points, points, points, st.integers(1, 20), st.integers(1, 20))
def test_segment_tests_agree_with_sampling(start, end, centre, width, height):
    offsets = start + ALONG * (end - start) - centre
    depth = np.maximum(abs(offsets.real) - width, abs(offsets.imag) - height).min()
    assume(abs(depth) > 0.1)
    arguments = map(np.array, (start, end, centre, complex(width, height)))
    assert planar.segment_hits_box(*arguments) == (depth < 0)
    distance = planar.distance_to_segment(*map(np.array, (centre, start, end)))
    assert distance == pytest.approx(abs(offsets).min(), abs=0.05)


@given(st.integers(1, 9), st.integers(1, 9), st.sampled_from([2, 16, 40]))
def test_pngs_decode_to_their_pixels(height, width, colours):
    indexes = np.random.default_rng(0).integers(0, colours, (height, width), np.uint8)
    image = Image.open(io.BytesIO(png.encode(indexes, [(i, i, 0) for i in range(colours)])))
    assert image.mode == "P"
    assert (np.asarray(image) == indexes).all()


@given(graphs(), st.sampled_from(list(STYLES)), st.sampled_from(list(LAYOUTS)))
def test_whatever_is_drawn_is_legible_and_painted_as_its_geometry_says(graph, style, layout):
    look = Look(STYLES[style], layout)
    geometry = arrange(graph, Random(0), look)
    assume(geometry or layout == "force")
    stored = Geometry.from_json(geometry.to_json())
    assert [(edge.source, edge.text, edge.target) for edge in stored.edges] == list(graph.edges)
    assert faults(stored) == []
    assert pixel_faults(paint(geometry), stored, look.font_file) == []


def node(x, y, name):
    return NodeMark((x - 25, y - 25, x + 25, y + 25), name)


AB = EdgeMark("A", "B", [(75, 50), (325, 50)], True, (180, 38, 220, 62), "R1")
CB = EdgeMark("C", "B", [(350, 225), (350, 75)], True, (330, 138, 370, 162), "R2")
SOUND = Geometry((400, 300), "default", {"A": node(50, 50, "A"), "B": node(350, 50, "B"), "C": node(350, 250, "C")}, ())
SOUND = replace(SOUND, edges=(AB, CB))


@pytest.mark.parametrize(
    ("change", "rule", "words"),
    [
        ({"nodes": SOUND.nodes | {"D": node(330, 260, "D")}}, 1, "overlap"),
        ({"size": (360, 300)}, 1, "outside"),
        ({"nodes": SOUND.nodes | {"D": node(130, 60, "D")}}, 2, "passes through"),
        ({"edges": (AB._replace(points=[(75, 50), (280, 50)]),)}, 2, "does not reach"),
        ({"edges": (AB._replace(label=(180, 138, 220, 162)),)}, 3, "off its edge"),
        ({"edges": (AB._replace(label=(275, 38, 315, 62)),)}, 3, "arrowhead"),
        ({"edges": (AB, EdgeMark("B", "A", [(325, 52), (75, 52)], False, None, ""))}, 4, "run together"),
        ({"edges": (AB, CB._replace(points=[(330, 235), (325, 52)], label=None))}, 4, "arrowhead"),
        ({"text_height": 12}, 5, "text"),
    ],
)
def test_each_rule_catches_its_fault(change, rule, words):
    assert faults(SOUND) == []
    assert any(fault.rule == rule and words in fault.what for fault in faults(replace(SOUND, **change)))


@pytest.mark.parametrize(
    ("painted", "words"),
    [
        ({"edges": (AB,)}, "broken or missing"),
        ({"edges": (AB._replace(arrow=False), CB)}, "lacks its arrowhead"),
        ({"edges": (AB._replace(points=AB.points[::-1]), CB)}, "arrowhead too many"),
        ({"edges": (AB._replace(text="R7"), CB)}, "does not show 'R1'"),
        ({"nodes": SOUND.nodes | {"A": node(50, 50, "B")}}, "does not show 'A'"),
        ({"nodes": SOUND.nodes | {"D": node(100, 200, "D")}}, "belong to no mark"),
    ],
)
def test_pixels_that_differ_from_the_geometry_are_caught(painted, words):
    assert pixel_faults(paint(SOUND), SOUND, Look().font_file) == []
    assert words in "\n".join(pixel_faults(paint(replace(SOUND, **painted)), SOUND, Look().font_file))


@pytest.mark.parametrize("x", range(84, 94))
def test_a_line_that_crosses_near_a_node_is_not_taken_for_an_arrowhead(x):
    nodes = {"A": node(50, 150, "A"), "B": node(350, 150, "B"), "C": node(x, 30, "C"), "D": node(x, 270, "D")}
    edges = [("A", "B", [(75, 150), (325, 150)]), ("C", "D", [(x, 55), (x, 245)])]
    crossed = replace(SOUND, nodes=nodes, edges=tuple(EdgeMark(*edge, False, None, "") for edge in edges))
    assert pixel_faults(paint(crossed), crossed, Look().font_file) == []
