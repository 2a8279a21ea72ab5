"""Which of a table's columns are an edge's source, relation and target, and where its data starts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from ...core.support.errors import VGCureError
from ...core.support.tabular import HEADER_ROWS
from . import headings
from .headings import NUMBER, Ends, key_of
from .hints import Hints, Named

Cells = list[str]
_ARROWS = {"->", "-->", "→", "-", "--"}
_ONE_EDGE_A_ROW = "give one edge on each row, as source,target or source,relation,target"


class Columns(NamedTuple):
    source: int
    relation: int | None
    target: int


@dataclass(frozen=True)
class RawTable:
    """The start of a table's data, and the headings over it."""

    path: Path
    heading: Cells | None
    rows: Sequence[Cells]
    width: int
    start: int  # how many rows come before the data

    def name(self, column: int) -> str:
        """What ``--columns`` can call it."""
        return (self.heading and self.heading[column]) or str(column + 1)

    def values(self, column: int) -> list[str]:
        return [row[column] for row in self.rows if len(row) > column and row[column] and not is_remark(row)]

    def text_besides(self, *used: int | None) -> list[int]:
        others = (column for column in range(self.width) if column not in used)
        return [column for column in others if headings.could_be_a_relation(self.name(column), self.values(column))]

    @cached_property
    def direction_column(self) -> int | None:
        """Gephi's ``Type``, or Cytoscape's ``directed``."""
        for column, key in enumerate(map(key_of, self.heading or ())):
            words = {"type": {"directed", "undirected"}, "directed": {"true", "false"}}.get(key)
            if words and (found := {value.lower() for value in self.values(column)}) and found <= words:
                return column
        return None

    def unclear(self, doubt: str) -> VGCureError:
        names = ", ".join(map(self.name, range(min(self.width, 12))))
        return VGCureError(
            f"Cannot tell {doubt} in {self.path}; give --columns SOURCE,RELATION,TARGET or SOURCE,TARGET, "
            f"from its columns ({names})."
        )


def is_a_rule(cells: Cells) -> bool:
    return "---" in cells[-1] and not "".join(cells).strip("-+:|")


def is_remark(cells: Cells) -> bool:
    """Whether a row starts as a comment does (so may a name, such as "# of sales"), or is a rule of dashes."""
    return cells[0] in ("#", "%") or cells[0].startswith(("# ", "% ")) or is_a_rule(cells)


def looks_like_a_header(cells: Cells) -> bool:
    is_triple = len(cells) == 3 and any(map(headings.is_surely_a_relation, cells))
    return is_triple or (len(cells) < 200 and bool(headings.possible_ends(cells)))


def _place_of(name: str, heading: Cells) -> int | None:
    fitting = [i for i, cell in enumerate(heading) if cell == name]
    fitting = fitting or [i for i, cell in enumerate(heading) if key_of(cell) == key_of(name)]
    return fitting[0] if len(fitting) == 1 else None


def _stem(name: str) -> str:
    return re.sub(r"\d+$", "0", name)


def _is_header(rows: Sequence[Cells], place: int, hints: Hints, path: Path) -> bool:
    """Words such as "head" and "tail" may also be the names of nodes."""
    cells = rows[place]
    if hints.named and hints.named.headings:
        return all(_place_of(name, cells) is not None for name in hints.named.headings)
    if not looks_like_a_header(cells):
        return False
    names = {cell for row in rows[place + 1 :] if row != cells for cell in row}
    if any(len(row) == len(cells) and not is_remark(row) and names.intersection(row) for row in rows[:place]):
        return False  # there are edges above it
    ends = [cells[column] for found in headings.possible_ends(cells) for column in found[:2]]
    words = list(filter(headings.is_surely_a_relation, cells))
    are_like_names = not set(map(_stem, ends)).isdisjoint(map(_stem, names))
    if hints.header or (words and names.isdisjoint(words)) or (ends and not are_like_names):
        return True
    if ends and max(map(len, ends)) > 2:
        raise _header_or_edge(cells, path)
    return False


def _header_or_edge(cells: Cells, path: Path) -> VGCureError:
    return VGCureError(
        f"The row {', '.join(cells)[:60]!r} of {path} may be column names or an edge; "
        "say which with --header or --no-header, or give its headings to --columns."
    )


def _refuse_other_tables(rows: Sequence[Cells], path: Path) -> None:
    """Tables that hold a graph, but not as a list of its edges."""
    for place, cells in enumerate(rows[:HEADER_ROWS]):
        below, keys = rows[place + 1 :], set(map(key_of, cells))
        is_square = len(below) == len(cells) - 1 >= 2 or len(below) == len(cells) >= 3
        is_labelled = is_square and [row[0] for row in below] == cells[-len(below) :]
        is_bare = is_square and place == 0 and all(len(row) == len(rows) for row in rows)
        if (is_labelled or is_bare) and all(
            NUMBER.fullmatch(cell or "0") for row in below for cell in row[is_labelled:]
        ):
            if is_labelled or len(rows) > 3 or {cell for row in rows for cell in row} <= {"0", "1"}:
                raise VGCureError(f"{path} is an adjacency matrix; {_ONE_EDGE_A_ROW}.")
        elif {"_labels", "_start"} <= set(cells):
            raise VGCureError(
                f"{path} is a Neo4j export of nodes and relationships together; export the relationships alone, "
                "as source,relation,target."
            )
        if looks_like_a_header(cells):
            return
        if any(re.search(r":ID\b", cell) for cell in cells) or ("id" in keys and keys & {"label", "name"}):
            raise VGCureError(
                f"{path} is a node table ({', '.join(cells)[:60]}), not an edge list; give the edges file."
            )


def _without_known_headings(rows: Sequence[Cells], hints: Hints, path: Path) -> RawTable:
    widths = [len(cells) for cells in rows if not is_remark(cells)] or [1]
    width = max(set(widths), key=lambda width: (width > 1, widths.count(width), width))
    if width < 2:
        raise VGCureError(f"{path} has one column; {_ONE_EDGE_A_ROW}.")
    targets = {cell for cells in rows if len(cells) == width for cell in cells[1:]}
    first = next(i for i, row in enumerate(rows) if len(row) == width and (not is_remark(row) or row[0] in targets))
    if any(len(cells) > 1 and not cells[0].startswith(("#", "%")) for cells in rows[:first]):
        raise VGCureError(
            f"The first rows of {path} do not have the {width} columns of the rest; remove them if they are a title, "
            f"and otherwise {_ONE_EDGE_A_ROW}."
        )
    is_over_an_index = not rows[first][0] and all(row[0] for row in rows[first + 1 :])  # as pandas and R write it
    if hints.header or (hints.header is None and is_over_an_index):
        return RawTable(path, rows[first], rows[first + 1 :], width, first + 1)
    data = rows[first:]
    if hints.header is None and len(data) > 1 and {cell for row in data[1:] for cell in row}.isdisjoint(data[0]):
        raise _header_or_edge(data[0], path)
    return RawTable(path, None, data, width, first)


def table_of(rows: Sequence[Cells], hints: Hints, path: Path) -> RawTable:
    if not rows:
        raise VGCureError(f"{path} is empty; {_ONE_EDGE_A_ROW}.")
    if len(rows) > 1 and all(row[:1] == [str(i)] and len(row) == len(rows[0]) + 1 for i, row in enumerate(rows[1:], 1)):
        rows = [["", *rows[0]], *rows[1:]]  # R gives its row numbers no heading
    if not hints.columns:
        _refuse_other_tables(rows, path)
    places = range(min(HEADER_ROWS, len(rows)) if hints.header is not False else 0)
    place = next((place for place in places if _is_header(rows, place, hints, path)), None)
    if place is not None:
        table = RawTable(path, rows[place], rows[place + 1 :], len(rows[place]), place + 1)
    elif hints.named and hints.named.headings:
        raise VGCureError(
            f"{path} has no row with the headings {', '.join(filter(None, hints.named))}; "
            "give --columns its own headings, or numbers from 1."
        )
    else:
        table = _without_known_headings(rows, hints, path)
    if not table.rows:
        raise VGCureError(f"{path} has no edges; add some below its header.")
    return table


def _as_named(table: RawTable, named: Named) -> Columns:
    def place(name: str) -> int:
        found = int(name) - 1 if name.isdigit() else _place_of(name, table.heading or [])
        if found is None or not 0 <= found < table.width:
            raise VGCureError(f"{table.path} has no column {name}; give --columns numbers from 1 to {table.width}.")
        return found

    return Columns(place(named.source), place(named.relation) if named.relation else None, place(named.target))


def _only_ends(table: RawTable, found: Sequence[Ends]) -> Ends:
    def is_a_period(ends: Ends) -> bool:
        values = [*table.values(ends.source), *table.values(ends.target)]
        return bool(ends.family and ends.family.may_be_a_period) and not headings.has_words(values)

    fitting = [ends for ends in found if not is_a_period(ends)] or found
    if len(fitting) > 1:
        pairs = (f"{table.name(ends.source)} and {table.name(ends.target)}" for ends in fitting[:2])
        raise table.unclear(f"whether the nodes are {' or '.join(pairs)}")
    return fitting[0]


def _by_headings(table: RawTable, found: Sequence[Ends]) -> Columns:
    source, target, family = _only_ends(table, found)
    others = [column for column in range(table.width) if column not in (source, target, table.direction_column)]
    filled = {table.name(column): column for column in others if table.values(column)}
    names = headings.possible_relations(
        filled, lambda name: headings.has_words(table.values(filled[name])), family.relation if family else ""
    )
    if len({tuple(table.values(filled[name])) for name in names}) > 1:
        raise table.unclear(f"whether the relation is {' or '.join(names)}")
    relation = filled[names[0]] if names else None
    text = table.text_besides(source, relation, target)
    if text and table.width > 3 and (not family or text[0] < target < source):  # "source" may be a citation
        raise table.unclear(f"whether {table.name(source)} or {table.name(text[0])} is a node")
    if relation is None and (source, text, target, table.width) == (0, [1], 2, 3):
        relation = 1
    return Columns(source, relation, target)


def _by_shared_names(table: RawTable) -> Columns:
    """Without headings, the two columns of nodes are those that share names."""
    if table.width == 2:
        return Columns(0, None, 1)
    if table.width == 3:
        values = [set(table.values(column)) for column in range(3)]
        if values[1] & {"<-", "<--", "←", "<->", "↔"}:
            raise VGCureError(f"{table.path} has arrows that point back; {_ONE_EDGE_A_ROW}.")
        is_text = [not all(map(NUMBER.fullmatch, column)) for column in values]
        shared = {(a, b): len(values[a] & values[b]) for a, b in combinations(range(3), 2)}
        *_, runner_up, most = sorted(shared, key=shared.__getitem__)
        is_clear = shared[most] > 2 * shared[runner_up]
        if is_clear and most == (0, 2) and is_text[1]:
            return Columns(0, None if values[1] <= _ARROWS else 1, 2)
        if is_clear and most == (0, 1) and any(is_text):
            return Columns(0, 2 if is_text[2] else None, 1)
        if not is_text[2] and not (is_text[1] and not is_text[0]) and any(re.search("[.,]", v) for v in values[2]):
            return Columns(0, None, 1)  # and a weight
    raise table.unclear("which columns are nodes")


def columns_of(table: RawTable, hints: Hints) -> Columns:
    if hints.named:
        return _as_named(table, hints.named)
    heading = table.heading or []
    if found := headings.possible_ends(heading):
        return _by_headings(table, found)
    relations = [column for column, name in enumerate(heading) if headings.is_surely_a_relation(name)]
    if table.width == 3 and len(relations) == 1:
        source, target = (column for column in range(3) if column not in relations)
        return Columns(source, relations[0], target)
    return _by_shared_names(table)
