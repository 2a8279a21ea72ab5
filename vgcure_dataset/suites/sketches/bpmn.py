"""hdBPMN's annotations: a BPMN file for each photograph, whose shapes lie over what was drawn."""

import json
import re
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from ...core.geometry import Point

Bounds = tuple[float, float, float, float]  # left, top, right, bottom


class Diagram(NamedTuple):
    """What a photograph shows, in its pixels.

    Attributes:
        nodes: The shapes that a sequence flow starts or ends at, by their ids.
        flows: The points of each sequence flow, by the ids of its ends.
        extent: The bounds of all that is drawn, with pools, labels and other arrows.
    """

    nodes: dict[str, Bounds]
    flows: dict[tuple[str, str], list[Point]]
    extent: Bounds


def read_diagram(path: Path, picture_width: int) -> Diagram:
    text = path.read_text(encoding="utf-8")
    # The annotators saw the photograph at a width of their choice, which the file's first comment records.
    scale = picture_width / json.loads(re.findall(r"<!--(.*?)-->", text)[0])["backgroundSize"]
    root = ElementTree.fromstring(text)

    def point(element: ElementTree.Element) -> Point:
        return scale * float(element.attrib["x"]), scale * float(element.attrib["y"])

    def bounds(element: ElementTree.Element) -> Bounds:
        (x, y), size = point(element), element.attrib
        return x, y, x + scale * float(size["width"]), y + scale * float(size["height"])

    marks = {mark.get("bpmnElement"): mark for mark in root.iterfind(".//{*}BPMNPlane/*")}
    flows = {
        (flow.attrib["sourceRef"], flow.attrib["targetRef"]): [
            *map(point, marks[flow.get("id")].findall("{*}waypoint"))
        ]
        for flow in root.iterfind(".//{*}sequenceFlow")
    }
    nodes = {node: bounds(marks[node].findall("{*}Bounds")[0]) for ends in flows for node in ends}
    corners = [corner for box in map(bounds, root.iterfind(".//{*}Bounds")) for corner in (box[:2], box[2:])]
    xs, ys = zip(*corners, *map(point, root.iterfind(".//{*}waypoint")), strict=True)
    return Diagram(nodes, flows, (min(xs), min(ys), max(xs), max(ys)))
