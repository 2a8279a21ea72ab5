"""Second solvers for the ladder, and its pictures as the tracer sees them."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import networkx as nx

from ...core.row import Row
from ...core.stored import NOT_IN_FORM, Stored, as_lists, differs
from .rungs import BY_NAME

CENTRED_WITHIN = 3  # pixels


def _off_its_rung(stored: Stored) -> str | None:
    rung, row = BY_NAME[stored.row["variant"]], stored.row
    return None if (row["num_nodes"], row["num_edges"]) == (rung.nodes, rung.edges) else "its size is not its rung's"


def neighbors(stored: Stored) -> str | None:
    slots = stored.slots("ladder.neighbors.question")
    if not slots:
        return NOT_IN_FORM
    wanted = sorted(stored.network[slots["a"]])
    if len(wanted) not in BY_NAME[stored.row["variant"]].degrees_asked:
        return f"it asks about a node of degree {len(wanted)}"
    return _off_its_rung(stored) or differs(sorted(as_lists(stored.row["answer"])), wanted)


def path(stored: Stored) -> str | None:
    slots = stored.slots("ladder.path.question")
    if not slots:
        return NOT_IN_FORM
    given, shortest = (
        as_lists(stored.row["answer"]),
        list(nx.all_shortest_paths(stored.network, slots["a"], slots["b"])),
    )
    return _off_its_rung(stored) or differs(given, given if given in shortest else shortest[0])


def edges(stored: Stored) -> str | None:
    if stored.slots("ladder.edges.question") is None:
        return NOT_IN_FORM
    given, wanted = (sorted(map(sorted, pairs)) for pairs in (as_lists(stored.row["answer"]), stored.network.edges()))
    return _off_its_rung(stored) or differs(given, wanted)


def misreadings(png: bytes, boxes: Mapping[str, Sequence[int]], triples: Iterable[Sequence[str]]) -> list[str]:
    """How what the tracer sees differs from a graph. The boxes only name the nodes that it has found."""
    from .reader import read  # it needs SciPy, and scoring does not

    seen = read(png)
    centres = {name: complex(box[0] + box[2], box[1] + box[3]) / 2 for name, box in boxes.items()}
    names = [name for place in seen.nodes for name in centres if abs(centres[name] - place) <= CENTRED_WITHIN]
    if not len(names) == len(seen.nodes) == len(centres):
        return [f"the reader finds {len(seen.nodes)} nodes, and {len(names)} are among the graph's {len(centres)}"]
    found = Counter("-".join(sorted((names[a], names[b]))) for a, b in seen.edges)
    wanted = Counter("-".join(sorted((a, b))) for a, _, b in triples)
    return [
        *(f"the reader is in doubt: {doubt}" for doubt in seen.doubts),
        *(f"the reader does not find the edge {edge}" for edge in wanted - found),
        *(f"the reader finds an edge {edge} that the graph lacks" for edge in found - wanted),
    ]


def picture(row: Row) -> list[str]:
    boxes, triples = json.loads(row["geometry"] or "")["nodes"], json.loads(row["graph"] or "")["edges"]
    return misreadings(row["image"]["bytes"], boxes, triples)
