"""Tables as terminal blocks, CSV, Markdown and LaTeX. A run's name stays text in each."""

import csv
import html
import io
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from tabulate import tabulate

from ..analysis.table import Cell, Table
from ..tabular import as_inert_cell

_HOW_TO_READ = "Accuracy and F1 are in percent; brackets give 95% intervals, from a bootstrap over graphs."
_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a line break it would open an optional argument
    "]": "{]}",
    "*": "{*}",  # after a line break it would be taken for a part of the command
    **{char: f"\\{char}" for char in "&%$#_{}"},
}


def _number(value: float, kind: str, places: int = 2) -> str:
    if kind == "count":
        return f"{value:,.0f}"
    shown = round(value * (1 if kind == "number" else 100), places) + 0.0  # no negative zero
    return f"{shown:{'+' if kind == 'change' else ''}.{places}f}"


def value_text(cell: Cell | None) -> str:
    return _number(cell.value, cell.kind) if cell else "-"


def interval_text(cell: Cell | None) -> str:
    return f"[{', '.join(_number(end, cell.kind, 1) for end in cell.interval)}]" if cell and cell.interval else ""


def in_blocks(table: Table, width: int) -> Iterator[tuple[list[str], list[list[str]]]]:
    """The header and rows of each slice of a table that fits ``width``. A task's columns stay together."""
    columns = [
        ["\n".join(filter(None, column[:2]))]
        + ["\n".join(filter(None, (value_text(line.cells[i]), interval_text(line.cells[i])))) for line in table.lines]
        for i, column in enumerate(table.columns)
    ]
    names = ["", *(textwrap.fill(line.heading, 30) for line in table.lines)]

    def size(block: list[list[str]]) -> int:
        return sum(3 + max(len(part) for cell in column for part in cell.split("\n")) for column in block)

    blocks = [[names]]
    for _, members in groupby(range(len(columns)), lambda i: table.columns[i].group or i):
        task = [columns[i] for i in members]
        for part in [task] if size([names, *task]) <= width else [[column] for column in task]:
            if len(blocks[-1]) > 1 and size(blocks[-1] + part) > width:
                blocks.append([names])
            blocks[-1] += part
    for block in blocks:
        header, *rows = map(list, zip(*block, strict=True))
        yield header, rows


def as_csv(tables: Sequence[Table]) -> str:
    """One line for each line of each table. Every metric has three columns: its value and its interval's ends."""
    rows = []
    for table in [*tables[1:], *tables[:1]]:  # the leaderboard is last, as programs may count on the others' places
        for line in table.lines:
            row = {"table": table.title, "run": as_inert_cell(line.name)}
            if line.rank:
                row |= {"rank": str(line.rank), "like the best": str(line.like_the_best)}
            for column, cell in zip(table.columns, line.cells, strict=True):
                if cell:
                    ends = zip((" low", " high"), cell.interval, strict=True) if cell.interval else ()
                    row |= {
                        column.key + end: _number(value, cell.kind).replace(",", "").lstrip("+")
                        for end, value in [("", cell.value), *ends]
                    }
            rows.append(row)
        rows += [{"table": table.title, "note": as_inert_cell(note)} for note in table.remarks]
    file = io.StringIO()
    writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return file.getvalue()


def _tabulated(header: Sequence[str], rows: Sequence[Sequence[str]], form: str) -> str:
    return tabulate(rows, header, form, disable_numparse=True, colalign=["left"] + ["right"] * (len(header) - 1))


def as_markdown(tables: Sequence[Table]) -> str:
    def text(value: str) -> str:
        return re.sub(r"([\\`*_\[\]|~$])", r"\\\1", html.escape(" ".join(value.split()), quote=False))

    parts = []
    for table in tables:
        header = ["", *(text(f"{column.group} {column.label}") for column in table.columns)]
        rows = [
            [text(line.heading), *(f"{value_text(cell)} {interval_text(cell)}".strip() for cell in line.cells)]
            for line in table.lines
        ]
        parts += [f"### {text(table.title)}", _tabulated(header, rows, "pipe"), *map(text, table.remarks)]
    return "\n\n".join(parts) + "\n"


def _latex_text(value: str) -> str:
    return "".join(_LATEX.get(char, char) for char in " ".join(value.split()))


def _latex_tabular(table: Table) -> str:
    rows = []
    for line in table.lines:
        rows.append([_latex_text(line.heading), *map(value_text, line.cells)])
        if any(map(interval_text, line.cells)):
            rows.append(["", *(rf"{{\tiny {interval_text(cell)}}}" for cell in line.cells)])
    header = ["", *(_latex_text(column.label) for column in table.columns)]
    # tabulate has no booktabs format that leaves cells as they are, and no heading over several columns.
    opening, _, *body, _, closing = _tabulated(header, rows, "latex_raw").splitlines()
    spans = [rf"\multicolumn{{{span}}}{{c}}{{{_latex_text(name)}}}" for name, span in table.spans]
    upper = [" & ".join(["", *spans]) + r" \\"] if any(column.group for column in table.columns) else []
    return "\n".join([opening, r"\toprule", *upper, body[0], r"\midrule", *body[2:], r"\bottomrule", closing])


def _latex_labels(tables: Sequence[Table]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for table in tables:
        words = "-".join(re.findall(r"[a-z0-9]+", re.split(r"[(,\[]", table.title.lower())[0]))
        seen[words] += 1
        yield f"tab:{words}" if seen[words] == 1 else f"tab:{words}-{seen[words]}"


def as_latex(tables: Sequence[Table]) -> str:
    lines = [r"% Needs \usepackage{booktabs,adjustbox}"]
    for table, label in zip(tables, _latex_labels(tables), strict=True):
        has_intervals = any(interval_text(cell) for line in table.lines for cell in line.cells)
        caption = " ".join([f"{table.title}.", *([_HOW_TO_READ] if has_intervals else []), *table.remarks])
        lines += [
            r"\begin{table*}\centering\begin{adjustbox}{max width=\linewidth,max totalheight=0.8\textheight}",
            _latex_tabular(table),
            r"\end{adjustbox}",
            rf"\caption{{{_latex_text(caption)}}}",
            rf"\label{{{label}}}",
            "\\end{table*}\n",
        ]
    return "\n".join(lines)
