"""Tables as terminal blocks, CSV, Markdown and LaTeX. A run's name stays text in each."""

import csv
import html
import io
import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress, groupby

from tabulate import tabulate

from ...core.support.tabular import as_inert_cell
from .pivot import Cell, Line, Table, slug

_HOW_TO_READ = "Accuracy and F1 are in percent; brackets give 95% intervals, clustered by graph."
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
    return cell.text or _number(cell.value, cell.kind) + "↑" * cell.has_risen if cell else "-"


def interval_text(cell: Cell | None) -> str:
    if not cell or not cell.interval:
        return ""
    places = 2 if cell.kind == "number" else 1  # a level's whole interval can be narrower than a tenth
    return f"[{', '.join(_number(end, cell.kind, places) for end in cell.interval)}]"


def in_blocks(table: Table, width: int) -> Iterator[tuple[list[str], list[list[str]]]]:
    """The header and rows of each slice of a table that fits ``width``. A task's columns stay together."""
    columns = [
        ["\n".join(filter(None, (column.group, column.label)))]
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
    for table in tables:
        for line in table.lines:
            row = {"table": table.title, "run": as_inert_cell(line.name)}
            if line.rank:
                row |= {"rank": str(line.rank), "like the best": str(line.like_the_best)}
            for column, cell in zip(table.columns, line.cells, strict=True):
                if cell and cell.text:
                    row[column.key] = cell.text
                elif cell:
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


def _grid(table: Table, escaped: Callable[[str], str], form: str) -> str:
    header = ["", *(escaped(f"{column.group} {column.label}") for column in table.columns)]
    rows = [
        [escaped(line.heading), *(f"{value_text(cell)} {interval_text(cell)}".strip() for cell in line.cells)]
        for line in table.lines
    ]
    return tabulate(rows, header, form, disable_numparse=True, colalign=["left"] + ["right"] * len(table.columns))


def as_markdown(tables: Sequence[Table]) -> str:
    def text(value: str) -> str:
        return re.sub(r"([\\`*_\[\]|~$])", r"\\\1", html.escape(" ".join(value.split()), quote=False))

    parts = []
    for table in tables:
        parts += [f"### {text(table.title)}", _grid(table, text, "pipe"), *map(text, table.remarks)]
    return "\n\n".join(parts) + "\n"


def as_html(table: Table) -> str:
    return _grid(table, html.escape, "unsafehtml") + "".join(f"<p>{html.escape(note)}</p>" for note in table.remarks)


def _latex_text(value: str) -> str:
    return "".join(_LATEX.get(char, char) for char in " ".join(value.split()))


def _latex_cell(cell: Cell | None) -> str:
    text = value_text(cell).replace("↑", r"$\uparrow$")
    return rf"\textbf{{{text}}}" if cell and cell.is_best else text


def _for_a_paper(table: Table) -> Table:
    """Without the columns that only help a user, and with each run's letters after its name."""
    kept = [column.is_for_a_paper for column in table.columns]
    lines = []
    for line in table.lines:
        letters = "".join(f" ({cell.text})" for cell in line.cells if cell and cell.text)
        lines.append(Line(line.name + letters, list(compress(line.cells, kept)), line.kind))
    return replace(table, columns=list(compress(table.columns, kept)), lines=lines)


def _latex_row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _latex_tabular(table: Table) -> Iterator[str]:
    yield from (rf"\begin{{tabular}}{{l{'r' * len(table.columns)}}}", r"\toprule")
    if any(column.group for column in table.columns):
        yield _latex_row(["", *(rf"\multicolumn{{{span}}}{{c}}{{{_latex_text(name)}}}" for name, span in table.spans)])
    labels = (f"{column.label} ({column.unit})" if column.unit else column.label for column in table.columns)
    yield _latex_row(["", *map(_latex_text, labels)])
    for kind, lines in groupby(table.lines, lambda line: line.kind):
        yield r"\midrule"
        for line in lines:
            name = _latex_text(line.name)
            yield _latex_row([rf"\textit{{{name}}}"] if kind == "heading" else [name, *map(_latex_cell, line.cells)])
            if any(map(interval_text, line.cells)):
                yield _latex_row(["", *(rf"{{\tiny {interval_text(cell)}}}" for cell in line.cells)])
    yield from (r"\bottomrule", r"\end{tabular}")


def _latex_labels(tables: Sequence[Table]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for table in tables:
        words = slug(table.title)
        seen[words] += 1
        yield f"tab:{words}" if seen[words] == 1 else f"tab:{words}-{seen[words]}"


def _caption(table: Table) -> str:
    cells = [cell for line in table.lines for cell in line.cells if cell]
    how_to_read = [_HOW_TO_READ] if any(cell.interval for cell in cells) else []
    bold = ["The best score in each column is in bold."] if any(cell.is_best for cell in cells) else []
    title = re.sub(r" \(.*?\)", "", table.title)  # "(as Table 3)" would point into the user's own paper
    return " ".join([f"{title}.", *how_to_read, *bold, *table.notes])


def as_latex(tables: Sequence[Table]) -> str:
    """Warnings and asides are for the user, so they are comments and stay out of the captions."""
    lines = [r"% Needs \usepackage{booktabs,adjustbox}"]
    for table, label in zip(tables, _latex_labels(tables), strict=True):
        lines += [
            *(f"% {' '.join(warning.split())}" for warning in (*table.warnings, *table.asides)),
            r"\begin{table*}\centering\begin{adjustbox}{max width=\linewidth,max totalheight=0.8\textheight}",
            *_latex_tabular(_for_a_paper(table)),
            r"\end{adjustbox}",
            rf"\caption{{{_latex_text(_caption(table))}}}",
            rf"\label{{{label}}}",
            "\\end{table*}\n",
        ]
    return "\n".join(lines)
