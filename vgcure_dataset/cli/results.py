"""Commands that turn runs into tables and reports."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from .. import api
from ..errors import VGCureError
from ..progress import note
from .printing import print_table

if TYPE_CHECKING:
    from ..analysis.table import Table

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


def _print_tables(tables: Iterable["Table"]) -> None:
    from ..report.formats import in_blocks

    for table in tables:
        for header, rows in in_blocks(table, shutil.get_terminal_size((140, 24)).columns):
            print_table(table.title, header, rows)
        print(*table.remarks, sep="\n", end="\n\n" if table.remarks else "")


def _check_rows_file(out: Path, runs: Iterable[Path]) -> None:
    from ..analysis.frames import check_rows_file

    check_rows_file(out)
    if out.resolve() in (run.resolve() for run in runs):
        raise VGCureError(f"--rows would overwrite the run {out}; give another name.")


def score(
    runs: Runs,
    as_json: Annotated[bool, Option("--json", help="The same as --format json.")] = False,
    form: Annotated[str, Option("--format", help="table, json, csv, markdown or latex.")] = "table",
    protocol: Protocol = "standard",
    dataset: Datasets = None,
    name: Names = None,
    skip_contradicted: SkipContradicted = False,
    by: Annotated[
        list[str] | None,
        Option(metavar="COLUMN,...", help="Split scores by structure, directed, task, variant, nodes or edges."),
    ] = None,
    rows: Annotated[
        Path | None, Option(metavar="FILE", help="Also save each reply's score as .csv or .parquet.")
    ] = None,
) -> None:
    """Rank runs and score saved replies, with 95% intervals clustered by graph. Needs no model."""
    from ..analysis.breakdowns import split_columns
    from ..report.results import without_collection

    if form not in FORMATS:
        raise VGCureError(f"Unknown --format {form!r}; choose from {', '.join(FORMATS)}.")
    split_columns(by or ())
    if rows:
        _check_rows_file(rows, runs)
    with without_collection():
        results = api.results(runs, dataset, names=name, protocol=protocol, skip_contradicted=skip_contradicted)
        if rows:
            results.save_rows(rows)
            note(f"Wrote {rows}")
        if as_json or form == "json":
            print(json.dumps(results.json(by), indent=2))
        elif form == "table":
            _print_tables(results.tables(by))
        else:
            print(results.text(form, by), end="")
        del results  # or the first collection would scan it all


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
    from ..report.results import check_page_name

    check_page_name(out)
    results = api.results(runs, dataset, names=name, protocol=protocol, skip_contradicted=skip_contradicted)
    results.report(out, pdf, failures)
    _print_tables([results.leaderboard()])
    print(f"Wrote {out}")
