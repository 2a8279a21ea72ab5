"""The report: one HTML file with no scripts and nothing to fetch."""

import io
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import jinja2
import matplotlib

from ..analysis.reasons import failures
from ..analysis.scored import Scored, ScoredRun, protocols
from ..analysis.table import Cell, Column, Line, Table
from ..analysis.tables import all_tables
from ..progress import progress
from . import cards, figures, formats


def _reasons_table(runs: Sequence[ScoredRun], failures: Sequence[dict[str, list[Scored]]]) -> Table:
    totals: Counter[str] = sum(
        (Counter({why: len(items) for why, items in found.items()}) for found in failures), Counter()
    )
    lines = [
        Line(why, [Cell(len(found.get(why, ())), None, "count") for found in failures])
        for why, _ in totals.most_common()
    ]
    note = "Each wrong row is counted once, under the first misreading of the graph that would explain its reply."
    return Table("Why answers are wrong", [Column("", run.run.name, run.run.name) for run in runs], lines, [note])


def _charts(runs: Sequence[ScoredRun], pdf: Path | None) -> list[dict[str, object]]:
    shown: list[dict[str, object]] = []
    with matplotlib.rc_context(figures.STYLE):
        charts = list(figures.charts(runs))
        with progress("Figures", len(charts)) as advance:
            for chart in charts:
                file = io.BytesIO()
                chart.figure.savefig(file, format="svg", metadata={"Date": None})
                rows = cards.stored_rows(runs, {row for _, row in chart.samples})
                samples = [
                    (name, cards.data_url("png", rows[row]["image"]["bytes"]))
                    for name, row in chart.samples
                    if row in rows
                ]
                shown.append(chart._asdict() | {"url": cards.data_url("svg+xml", file.getvalue()), "samples": samples})
                if pdf:
                    pdf.mkdir(parents=True, exist_ok=True)
                    chart.figure.savefig(pdf / f"{chart.name}.pdf", metadata={"CreationDate": None})
                advance(1)
    return shown


def write_report(runs: Sequence[ScoredRun], out: Path, pdf: Path | None = None, failures_shown: int = 24) -> None:
    tables = all_tables(runs, with_published=True)
    wrong = [failures(run) for run in runs]
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "value": formats.value_text,
        "interval": formats.interval_text,
    }
    page = environment.from_string(Path(__file__).with_name("page.html").read_text(encoding="utf-8")).render(
        runs=[run.run for run in runs],
        warning=protocols()[runs[0].protocol],
        tables=tables,
        charts=_charts(runs, pdf),
        reasons=_reasons_table(runs, wrong),
        galleries=[
            (run.name, cards.failed_rows(run, found, failures_shown), cards.failed_pairs(run, -(-failures_shown // 2)))
            for run, found in zip(runs, wrong, strict=True)
        ],
    )
    out.parent.mkdir(parents=True, exist_ok=True)
    draft = out.with_name(f".{out.name}.part")
    draft.write_text(page, encoding="utf-8", errors="replace")  # a reply may hold half of a surrogate pair
    draft.replace(out)
