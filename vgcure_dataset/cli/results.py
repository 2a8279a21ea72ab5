"""Commands that turn runs into tables and reports."""

import json
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from .. import api
from ..core.support.errors import VGCureError
from ..core.support.progress import note
from .printing import print_table, print_wrapped, width

if TYPE_CHECKING:
    from ..analysis.report.pivot import Table
    from ..analysis.results_api import Results

Runs = Annotated[
    list[Path],
    Argument(help="Output folders or logs of a harness, files of id and response, or the authors' predictions."),
]
Datasets = Annotated[
    list[str] | None,
    Option(
        "--dataset",
        help="The runs' dataset, or one for each run. Default: VGCURE_DATASET, ./vgcure or the default rows.",
    ),
]
Protocol = Annotated[str, Option(help="standard, or released for the arithmetic of the authors' scorer.")]
Names = Annotated[list[str] | None, Option("--name", help="A name for each run, in order; may be repeated.")]
SkipContradicted = Annotated[
    bool, Option("--skip-contradicted", help="Leave out the authors' claims whose labels are contradicted.")
]
ReplyColumn = Annotated[str | None, Option(help="The column or key that has the replies, in a file of your own.")]
Tables = Annotated[
    list[str] | None, Option(metavar="all|NAME,...", help="The tables to print, such as ladder or vgcure-questions.")
]
RankBy = Annotated[
    str | None,
    Option(metavar="COLUMN", help="A column, group or task to rank by. Default: the level."),
]
Against = Annotated[str | None, Option(metavar="NAME", help="The run that differences are from. Default: the best.")]
FORMATS = ("table", "json", "csv", "markdown", "latex", "eval-results")


def _print_tables(tables: Iterable["Table"]) -> None:
    from ..analysis.report.formats import in_blocks

    for table in tables:
        for number, (header, rows) in enumerate(in_blocks(table, width())):
            print_table("" if number else textwrap.fill(table.title, width()), header, rows)
        print_wrapped([*table.remarks, ""] if table.remarks else [])


def _warn_beside(results: "Results") -> None:
    """A user who picks some tables must still be told what the leaderboard would have said."""
    for caveat in results.caveats():
        note(caveat)


def _print_scores(results: "Results", by: list[str] | None, names: list[str] | None) -> None:
    if not (by or names):
        _print_tables([results.leaderboard()])
        print_wrapped(["--tables all prints every table, and --rank-by COLUMN ranks by another score."])
        return
    tables = results.tables(by, names)
    _print_tables(tables)
    if all(table.name != "leaderboard" for table in tables):
        _warn_beside(results)


def _check_rows_file(out: Path, runs: Iterable[Path]) -> None:
    from ..analysis.report.frames import check_rows_file

    check_rows_file(out)
    if out.resolve() in (run.resolve() for run in runs):
        raise VGCureError(f"--rows would overwrite the run {out}; give another name.")


def score(
    runs: Runs,
    as_json: Annotated[bool, Option("--json", help="The same as --format json.")] = False,
    form: Annotated[
        str, Option("--format", help="table, json, csv, markdown, latex, or eval-results for the Hub.")
    ] = "table",
    tables: Tables = None,
    rank_by: RankBy = None,
    against: Against = None,
    protocol: Protocol = "standard",
    dataset: Datasets = None,
    name: Names = None,
    skip_contradicted: SkipContradicted = False,
    reply_column: ReplyColumn = None,
    by: Annotated[
        list[str] | None,
        Option(
            metavar="COLUMN,...", help="Split scores by structure, directed, task, variant, nodes, edges or avg_degree."
        ),
    ] = None,
    rows: Annotated[
        Path | None, Option(metavar="FILE", help="Also save each reply's score as .csv or .parquet.")
    ] = None,
    hub_id: Annotated[str | None, Option(metavar="OWNER/NAME", help="The dataset that eval-results names.")] = None,
) -> None:
    """Rank runs and score saved replies, with 95% intervals clustered by graph. Needs no model."""
    from ..analysis.results.slices import split_columns
    from ..analysis.results_api import without_collection

    if form not in FORMATS:
        raise VGCureError(f"Unknown --format {form!r}; choose from {', '.join(FORMATS)}.")
    form = "json" if as_json else form
    if tables and form in ("json", "eval-results"):
        raise VGCureError(f"--format {form} has no tables; leave out --tables, or choose another format.")
    split_columns(by or ())
    if rows:
        _check_rows_file(rows, runs)
    with without_collection():
        results = api.results(
            runs,
            dataset,
            names=name,
            protocol=protocol,
            skip_contradicted=skip_contradicted,
            reply_column=reply_column,
            rank_by=rank_by,
            against=against,
        )
        if rows:
            results.save_rows(rows)
            note(f"Wrote {rows}")
        if form == "json":
            print(json.dumps(results.json(by), indent=2))
        elif form == "table":
            _print_scores(results, by, tables)
        else:
            print(results.eval_results(hub_id) if form == "eval-results" else results.text(form, by, tables), end="")
            if tables or form in ("latex", "eval-results"):
                _warn_beside(results)
        del results  # or the first collection would scan it all


def report(
    runs: Runs,
    out: Annotated[Path, Option(help="The page to write.")] = Path("report.html"),
    pdf: Annotated[Path | None, Option(metavar="DIR", help="Also save each figure as a PDF in this folder.")] = None,
    failures: Annotated[int, Option(min=0, help="Failures to show for each run.")] = 4,
    tables: Tables = None,
    rank_by: RankBy = None,
    against: Against = None,
    protocol: Protocol = "standard",
    dataset: Datasets = None,
    name: Names = None,
    skip_contradicted: SkipContradicted = False,
    reply_column: ReplyColumn = None,
) -> None:
    """Write one offline page of tables, figures and explained failures."""
    from ..analysis.results_api import check_page_name

    check_page_name(out)
    results = api.results(
        runs,
        dataset,
        names=name,
        protocol=protocol,
        skip_contradicted=skip_contradicted,
        reply_column=reply_column,
        rank_by=rank_by,
        against=against,
    )
    _print_scores(results, None, tables)
    results.report(out, pdf, failures)
    print(f"Wrote {out}" + (f", and the figures in {pdf}" if pdf else ""))
