"""Commands that turn runs into tables and reports."""

import json
import shutil
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import VGCureError
from .printing import print_table

Runs = Annotated[
    list[Path],
    Argument(help="lmms-eval output folders or samples logs, files of id and response, or the authors' predictions."),
]
Datasets = Annotated[
    list[str] | None,
    Option("--dataset", help="The runs' dataset, or one for each run. Default: VGCURE_DATASET, else ./vgcure."),
]
Protocol = Annotated[str, Option(help="standard, or released for the arithmetic of the authors' scorer.")]
Names = Annotated[list[str] | None, Option("--name", help="A name for each run, in order; may be repeated.")]
SkipContradicted = Annotated[
    bool, Option("--skip-contradicted", help="Leave out the authors' claims whose labels are contradicted.")
]
FORMATS = ("table", "json", "csv", "markdown", "latex")


def score(
    runs: Runs,
    as_json: Annotated[bool, Option("--json", help="The same as --format json.")] = False,
    form: Annotated[str, Option("--format", help="table, json, csv, markdown or latex.")] = "table",
    protocol: Protocol = "standard",
    dataset: Datasets = None,
    name: Names = None,
    skip_contradicted: SkipContradicted = False,
) -> None:
    """Score saved replies, with 95% intervals clustered by graph. Needs no model."""
    from ..analysis import summary, tables
    from ..analysis.runs import read_runs
    from ..analysis.scored import score_runs
    from ..report import formats

    if form not in FORMATS:
        raise VGCureError(f"Unknown --format {form!r}; choose from {', '.join(FORMATS)}.")
    scored = score_runs(read_runs(runs, dataset or [], name or []), protocol, skip_contradicted)
    if as_json or form == "json":
        print(json.dumps(summary.as_json(scored), indent=2))
        return
    everything = tables.all_tables(scored)
    if form != "table":
        print(
            {"csv": formats.as_csv, "markdown": formats.as_markdown, "latex": formats.as_latex}[form](everything),
            end="",
        )
        return
    for table in everything:
        for header, rows in formats.in_blocks(table, shutil.get_terminal_size((120, 24)).columns):
            print_table(table.title, header, rows)
        print(*table.remarks, sep="\n", end="\n\n" if table.remarks else "")


def report(
    runs: Runs,
    out: Annotated[Path, Option(help="The page to write.")] = Path("report.html"),
    pdf: Annotated[Path | None, Option(metavar="DIR", help="Also save each figure as a PDF in this folder.")] = None,
    failures: Annotated[int, Option(min=0, help="Failures to show for each run.")] = 24,
    protocol: Protocol = "standard",
    dataset: Datasets = None,
    name: Names = None,
    skip_contradicted: SkipContradicted = False,
) -> None:
    """Write one offline page of tables, figures and explained failures."""
    from ..analysis.runs import read_runs
    from ..analysis.scored import score_runs
    from ..report.page import write_report

    if out.suffix.lower() not in (".html", ".htm"):
        raise VGCureError(f"--out is {out}; give a name that ends in .html (figures go to --pdf DIR).")
    write_report(
        score_runs(read_runs(runs, dataset or [], name or []), protocol, skip_contradicted), out, pdf, failures
    )
    print(f"Wrote {out}")
