"""Edge and triple lists in CSV, TSV and the like. Every name stays the text that was typed."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from ..errors import VGCureError
from ..tabular import column_key, read_rows
from .edge_list import RawEdge

_ROLES = {
    "source": "source src from head h subject subj s start u node1 nodea entity1 e1 parent origin sourceid fromnodeid",
    "target": "target tgt dst to tail t object obj o end v node2 nodeb entity2 e2 child dest destination targetid "
    "tonodeid",
    "relation": "relation rel r relationship predicate pred p label edge edgelabel edgetype relationtype interaction "
    "type",
}
_LOOK_AHEAD = 20_000  # rows that are studied to tell which column is which
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(e[-+]?\d+)?", re.I)

Line = tuple[int, list[str]]


class Columns(NamedTuple):
    source: int
    relation: int | None
    target: int


def _named_columns(cells: list[str], rows: list[list[str]]) -> Columns | None:
    keys = [re.sub(r"(?<=..)node$", "", column_key(cell)) for cell in cells]
    found = {
        role: next((keys.index(word) for word in words.split() if word in keys), None) for role, words in _ROLES.items()
    }
    source, relation, target = found["source"], found["relation"], found["target"]
    if source is None or target is None:
        return None
    # "s,t" or "E1,E2" is an edge, not a header, if those names come up again.
    names = {cell for row in rows for cell in row}
    if max(len(keys[source]), len(keys[target])) <= 2 and {cells[source], cells[target]} & names:
        return None
    if relation is not None and {row[relation].lower() for row in rows if len(row) > relation} <= {
        "directed",
        "undirected",
    }:
        relation = None  # Gephi's Type column
    if relation is None and len(cells) == 3 and (source, target) == (0, 2) and keys[1] not in ("weight", "type"):
        relation = 1
    return Columns(source, relation, target)


def _guessed_columns(rows: list[list[str]], path: Path) -> Columns:
    """Without a header, the two columns of nodes are those that share names."""
    width = len(rows[0])
    if width == 2:
        return Columns(0, None, 1)
    if width == 3:
        first, middle, last = ({row[i] for row in rows if len(row) == 3} for i in range(3))
        numeric = [all(map(_NUMBER.fullmatch, column)) for column in (first, middle, last)]
        if not numeric[1] and (
            len(first & last) > len(first & middle)
            or (not first & middle and len(middle) < len(last) and not numeric[2])
        ):
            return Columns(0, 1, 2)
        if not all(numeric) and len(first & middle) > len(first & last):
            return Columns(0, None if numeric[2] else 2, 1)
        if numeric[2] and any(re.search(r"[.,]", cell) for cell in last):
            return Columns(0, None, 1)
    raise VGCureError(
        f"Cannot tell which of the {width} columns of {path} are nodes; add a header such as source,relation,target."
    )


def _trimmed(line: Line) -> Line:
    cells = [" ".join(cell.split("\n")).strip() for cell in line[1]]
    while not cells[-1]:
        cells.pop()
    return line[0], cells


def _layout(start: list[Line], header: bool | None, path: Path) -> tuple[Columns, int, int]:
    """The columns, the most cells that a row may have, and how many rows come before the data."""
    rows = [cells for _, cells in start]
    for i, cells in enumerate(rows[:10] if header is not False else []):
        if columns := _named_columns(cells, rows[i + 1 :]):
            return columns, len(cells), i + 1
    widths = [len(cells) for cells in rows]
    width = max(set(widths), key=lambda width: (width > 1, widths.count(width)))
    if width < 2:
        raise VGCureError(f"{path} has one column; give each edge as source,target or source,relation,target.")
    skip = next(i for i, cells in enumerate(rows) if len(cells) == width and not cells[0].startswith(("# ", "% ")))
    if any(len(cells) > 1 and not cells[0].startswith(("#", "%")) for cells in rows[:skip]):
        raise VGCureError(
            f"The first rows of {path} do not have the {width} columns of the rest; remove them, or add a header."
        )
    data = rows[skip + bool(header) :]
    if not data:
        raise VGCureError(f"{path} has no edges; add some below its header.")
    columns = _guessed_columns([row for row in data if len(row) == width] or data, path)
    if header is None and len(data) > 1 and not {cell for row in data[1:] for cell in row} & set(data[0]):
        raise VGCureError(
            f"Line {start[skip][0]} of {path} ({', '.join(data[0])[:60]}) may be column names or an edge; "
            "say which with --header or --no-header."
        )
    return columns, width, skip + bool(header)


def read_edges(text: str, path: Path, header: bool | None) -> Iterator[RawEdge]:
    lines = map(_trimmed, read_rows(text, path, lambda cells: False))
    start = list(islice(lines, _LOOK_AHEAD))
    if not start:
        raise VGCureError(f"{path} is empty; give each edge as source,target or source,relation,target.")
    (source, relation, target), width, skip = _layout(start, header, path)
    heading = start[skip - 1][1] if skip else None
    for number, cells in chain(start[skip:], lines):
        if cells == heading or cells[0].startswith("# "):  # files that were joined repeat their header
            continue
        if len(cells) > width:
            raise VGCureError(
                f"Line {number} of {path} has {len(cells)} cells, not {width}; quote names that hold the separator."
            )
        cells += [""] * (width - len(cells))
        if not cells[source] or not cells[target]:
            raise VGCureError(f"Line {number} of {path} lacks a source or a target; fill it in, or remove the line.")
        yield cells[source], "" if relation is None else cells[relation], cells[target]
