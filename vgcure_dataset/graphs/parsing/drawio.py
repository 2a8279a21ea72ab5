"""A draw.io diagram, read as it would be drawn. Where the file does not say what a line joins, it is refused."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from xml.etree.ElementTree import Element

import networkx as nx

from ...core.support.errors import VGCureError
from .attributes import DRAWN, HEADS, LEFT_OUT
from .drawio_cells import Cell, read_cells
from .hints import Hints

ROOTS = ("mxfile", "mxGraphModel")  # the kinds of XML that draw.io writes

_ARROWS = ("classic", "block", "open", "async", "doubleBlock")  # and the forms that start so, such as openThin
_NOTES = ("text", "edgeLabel", "note", "note2", "callout", "mxgraph.flowchart.annotation_2")
_BESIDE = 40  # pixels from the middle of a line, within which a few words read as its label
_ANSWERS = ("yes", "no", "y", "n", "true", "false")


def _is_drawn(line: Cell, cells: Mapping[str, Cell]) -> bool:
    has_ink = line.style.get("strokeColor") != "none" or line.is_a("flexArrow", "arrow")
    ends = [cells[key] for end in ("source", "target") if (key := line.attributes.get(end, "")) in cells]
    return has_ink and line.style.get("opacity") != "0" and all(cell.is_shown for cell in (line, *ends))


def _is_row(cell: Cell) -> bool:
    """Whether it is a field of a table, a list or a class. The lanes of a pool are laid out in the same way."""
    holder = cell.parent
    if holder is None or cell.is_a("swimlane"):
        return False
    return holder.style.get("childLayout") in ("stackLayout", "tableLayout") or holder.is_a("tableRow")


def _ends(line: Cell, cells: Mapping[str, Cell], title: str) -> tuple[Cell, Cell]:
    source, target = (cells.get(line.attributes.get(end, "")) for end in ("source", "target"))
    attached = source or target
    where = f"at the shape {attached}" if attached and not attached.is_edge else line
    if source is None or target is None:
        raise VGCureError(
            f"{title} has a line {where} with a loose end; drag each end onto its shape until it attaches, "
            "or delete the line."
        )
    if any(cell.is_edge for end in (source, target) for cell in end.lineage):
        raise VGCureError(f"{title} has a line {where} that ends on another line; attach it to a shape.")
    return source, target


def _heads(line: Cell, title: str, hints: Hints) -> tuple[bool, bool]:
    if line.is_a("link", "arrow"):  # these shapes ignore the markers
        return False, line.is_a("arrow")
    markers = line.style.get("startArrow", "none"), line.style.get("endArrow", "classic")
    at_source, at_target = (marker.startswith(_ARROWS) for marker in markers)
    other = next((marker for marker in markers if marker not in ("none", "")), None)
    if other and not (at_source or at_target) and hints.directed is not False:
        raise VGCureError(
            f"{title} has a line that ends in the mark {other}, which is no arrowhead; "
            "add --undirected, or give it an arrowhead."
        )
    return at_source, at_target


def _is_note(shape: Cell) -> bool:
    return shape.is_a(*_NOTES) or shape.style.get("strokeColor") == shape.style.get("fillColor") == "none"


def _captions(joined: Collection[Cell], others: Sequence[Cell]) -> dict[Cell, Cell]:
    """For a joined shape or group with no text of its own, the one text that lies on it."""
    captions: dict[Cell, Cell] = {}
    for shape in (shape for shape in joined if not shape.text):
        texts = [other for other in (*others, *joined) if other.text and shape.box.holds(other.box)]
        if len(texts) == 1 and texts[0] not in joined and texts[0] not in captions.values():
            captions[shape] = texts[0]
    return captions


def _role(shape: Cell, named: Sequence[Cell], plain_nodes: Sequence[Cell]) -> str:
    """Why a shape that no line joins is not a node; empty if it is one."""
    if not shape.text:
        return "shapes without text or lines"
    holds_others = any(shape.box.holds(other.box) for other in named if other is not shape)
    if shape.is_a("swimlane", "group", "table") or _is_row(shape) or (holds_others and not _is_note(shape)):
        return "containers and tables"
    if _is_note(shape):
        return "text that is attached to nothing"
    return "badges on nodes" if any(node.box.holds(shape.box) for node in plain_nodes) else ""


def _check(shapes: Sequence[Cell], joined: Collection[Cell], title: str, hints: Hints) -> None:
    """Raise for a shape that the picture shows otherwise than as one node with one name."""
    for shape in shapes:
        holder = shape.parent
        if holder and holder.attributes.get("collapsed") == "1":
            raise VGCureError(f"{title} has the collapsed container {holder}; expand it, in the picture too.")
        if _is_row(shape) and (shape in joined or (holder in joined and hints.keep_names)):
            raise VGCureError(
                f"{title} has a line to a table, list or class of several fields, {holder}; "
                "join plain shapes, or write its edges as a CSV."
            )


def _nodes(
    shapes: Sequence[Cell], joined: Collection[Cell], middles: Sequence[complex], title: str
) -> tuple[dict[str, str], dict[str, list[Cell]]]:
    """The nodes' labels by their ids, and the other shapes by what they are. ``middles`` are of unlabelled lines."""
    captions = _captions(joined, [shape for shape in shapes if shape not in joined])
    others = [shape for shape in shapes if shape not in joined and shape not in captions.values()]
    named = [*joined, *(shape for shape in others if shape.text and not _is_note(shape))]
    plain_nodes = [node for node in joined if not node.is_a("swimlane") and node.style.get("container") != "1"]
    plain_nodes = [node for node in plain_nodes if sum(node.box.holds(other.box) for other in joined) <= 1]
    roles = defaultdict(list)
    for shape in others:
        is_beside_a_line = any(abs(shape.box.centre - middle) < _BESIDE for middle in middles)
        is_a_label = shape.text.lower() in _ANSWERS or (is_beside_a_line and 0 < len(shape.text.split()) <= 3)
        if _is_note(shape) and is_a_label and not _is_row(shape):
            raise VGCureError(
                f"{title} has the text {shape}, which is attached to no line; double-click its line, and type it there."
            )
        roles[_role(shape, named, plain_nodes)].append(shape)
    return {node.id: captions.get(node, node).text for node in (*joined, *roles.pop("", ()))}, roles


def read_drawio(root: Element, title: str, hints: Hints) -> nx.Graph:
    cells = read_cells(root, title)
    lines = {line: _ends(line, cells, title) for line in cells.values() if line.is_edge and _is_drawn(line, cells)}
    shapes, labels = [], defaultdict(list)
    for cell in (cell for cell in cells.values() if cell.is_shown and cell.attributes.get("vertex") == "1"):
        if line := next((holder for holder in cell.lineage if holder.is_edge), None):
            labels[line].append(cell)
        else:
            shapes.append(cell)
    joined = dict.fromkeys(end for ends in lines.values() for end in ends)
    _check(shapes, joined, title, hints)

    bare = [ends for line, ends in lines.items() if not line.text and not any(part.text for part in labels[line])]
    labelled, roles = _nodes(shapes, joined, [(a.box.centre + b.box.centre) / 2 for a, b in bare], title)
    graph = nx.MultiDiGraph()
    graph.add_nodes_from((node, {"label": label}) for node, label in labelled.items())
    for line, (source, target) in lines.items():
        along = sorted((line, *labels[line]), key=lambda label: label.box.left)  # from its source to its target
        label = " ".join(part.text for part in along if part.text)
        graph.add_edges_from([(source.id, target.id, {"label": label, HEADS: _heads(line, title, hints)})])
    roles["hidden shapes and lines"] = [
        cell for cell in cells.values() if not cell.is_shown or (cell.is_edge and cell not in lines)
    ]
    graph.graph[DRAWN] = True
    graph.graph[LEFT_OUT] = [f"{role} ({len(found):,})" for role, found in roles.items() if found]
    return graph
