"""Edge and triple lists in CSV, TSV and the like. Every name stays the text that was typed."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

from ...core.support.errors import VGCureError
from ...core.support.tabular import read_rows
from ..edge_list import MOST_EDGES, EdgeList, RawEdge
from .columns import Cells, Columns, RawTable, columns_of, is_a_rule, is_remark, looks_like_a_header, table_of
from .headings import has_words
from .hints import Hints

_LOOK_AHEAD = 20_000  # rows that are studied to tell which column is which
_TOTALS = ("total", "totals", "grand total", "sum")

Line = tuple[int, Cells]


def _trimmed(line: Line) -> Line:
    cells = [" ".join(cell.split("\n")).strip() for cell in line[1]]
    while not cells[-1]:
        cells.pop()
    return line[0], cells


def _is_directed(word: str) -> bool:
    return word.lower() in ("directed", "true")


class _Edges:
    """The edges in a table's rows. It counts the rows that are not edges."""

    def __init__(self, table: RawTable, columns: Columns, hints: Hints) -> None:
        self.table, self.columns, self.hints = table, columns, hints
        self.skipped = Counter({"rows above the data": table.start - bool(table.heading)})
        self.type_at = table.direction_column
        self.stated = None if self.type_at is None else _is_directed(table.values(self.type_at)[0])

    @cached_property
    def _known(self) -> set[str]:
        return {cell for row in self.table.rows if not is_remark(row) for cell in row}

    @cached_property
    def _nodes_are_words(self) -> bool:
        return has_words(self.table.values(self.columns.target)[:1])

    def _is_comment(self, cells: Cells) -> bool:
        """A name may start with "# " too. Then the rest of its row is like others, and it is not an edge struck out."""
        if len(cells) != self.table.width:
            return is_remark(cells) or (len(cells) == 1 and cells[0].startswith(("#", "%")))
        if not is_remark(cells) or cells[0] in self._known:
            return False
        return cells[0][2:] in self._known or len(cells[0]) == 1 or self._known.isdisjoint(cells[1:])

    def of(self, lines: Iterable[Line]) -> Iterator[RawEdge]:
        (source, relation, target), path, width = self.columns, self.table.path, self.table.width
        for number, cells in lines:
            if cells == self.table.heading:  # files that were joined repeat it
                self.skipped["repeated headers"] += 1
                continue
            if is_a_rule(cells) or (cells[0].startswith(("#", "%")) and self._is_comment(cells)):
                self.skipped["comments"] += 1
                continue
            if cells[0].lower() in _TOTALS and self._nodes_are_words and not has_words(cells[1:]):
                self.skipped["totals"] += 1
                continue
            if len(cells) > width:
                raise VGCureError(
                    f"Line {number} of {path} has {len(cells)} cells, not {width}; quote names that hold the separator."
                )
            cells = cells + [""] * (width - len(cells))
            if not cells[source] or not cells[target]:
                raise VGCureError(f"Line {number} of {path} lacks a source or a target; fill it in, or remove it.")
            if self.type_at is not None and cells[self.type_at] and _is_directed(cells[self.type_at]) != self.stated:
                self.hints.allow_mixed(str(path))
            yield cells[source], "" if relation is None else cells[relation], cells[target]


def _with_konects_layout(text: str, path: Path, hints: Hints) -> Hints:
    """Its first line names the kind of network, and its rows are two nodes, a weight and a time."""
    kind = re.match(r"% (a?sym|bip) ", text)
    if kind and kind[1] == "bip":
        raise VGCureError(f"{path} is bipartite, and numbers each side from 1; give the two sides different names.")
    return replace(hints, columns=hints.columns or "1,2", header=bool(hints.header)) if kind else hints


def _refuse_split_numbers(graph: EdgeList) -> None:
    """pandas writes a column of whole numbers as 1.0, 2.0 if it once had a gap."""
    whole = {name.removesuffix(".0") for name in graph.names if name.endswith(".0")}
    if twice := sorted(name for name in whole.intersection(graph.names) if name.isdigit()):
        raise VGCureError(f"{graph.title} has both {twice[0]} and {twice[0]}.0 as nodes; write its numbers alike.")


def read_table(text: str, path: Path, hints: Hints) -> EdgeList:
    if text.count("\n") > 2 * MOST_EDGES + 100 or (text.count("\n") > MOST_EDGES + 100 and "\n\n" not in text):
        raise VGCureError(f"{path} is over the limit of {MOST_EDGES:,} edges; split it.")
    hints = _with_konects_layout(text, path, hints)
    lines = map(_trimmed, read_rows(text, path, looks_like_a_header))
    start = list(islice(lines, _LOOK_AHEAD))
    table = table_of([cells for _, cells in start], hints, path)
    columns = columns_of(table, hints)
    if columns.relation is None:
        unused = list(map(table.name, table.text_besides(*columns)))
        hints.allow_made_up_relations(str(path), unused, table.name(columns.source), table.name(columns.target))
    edges = _Edges(table, columns, hints)
    stated_by = "" if edges.type_at is None else f"its {table.name(edges.type_at)} column"
    directed = hints.direction(str(path), edges.stated, stated_by)
    graph = EdgeList.of(str(path), directed, edges.of(chain(start[table.start :], lines)))
    _refuse_split_numbers(graph)

    def label(column: int | None) -> str:
        return "none" if column is None else f"column {table.name(column)}"

    taken = [f"{role}: {label(column)}" for role, column in columns._asdict().items()]
    left_out = [label(column) for column in range(table.width) if column not in (*columns, edges.type_at)]
    left_out += [f"{what} ({count:,})" for what, count in edges.skipped.items() if count]
    return replace(graph, taken=taken, left_out=left_out)
