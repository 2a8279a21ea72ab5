"""The report: one HTML file with no scripts and nothing to fetch."""

import io
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import jinja2
import matplotlib

from ..analysis import reasons
from ..analysis.scored import ScoredRun
from ..analysis.tables import all_tables
from ..files import written_whole
from ..progress import progress
from . import cards, figures, formats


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
                    with written_whole(pdf / f"{chart.name}.pdf") as draft:
                        chart.figure.savefig(draft, metadata={"CreationDate": None})
                advance(1)
    return shown


def write_report(runs: Sequence[ScoredRun], out: Path, pdf: Path | None = None, failures_shown: int = 24) -> None:
    tables = all_tables(runs, for_report=True)
    wrong, galleries = {}, []
    with progress("Explaining failures", len(runs)) as advance:
        for run in runs:
            found = wrong[run.name] = reasons.failures(run)
            rows, pairs = (
                cards.failed_rows(run, found, failures_shown),
                cards.failed_pairs(run, -(-failures_shown // 2)),
            )
            galleries += [(run.name, reasons.by_task(run, found), rows, pairs)] if found else []
            advance(1)
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "value": formats.value_text,
        "interval": formats.interval_text,
        "png_url": partial(cards.data_url, "png"),
    }
    page = environment.from_string(Path(__file__).with_name("page.html").read_text(encoding="utf-8")).render(
        runs=[run.run for run in runs],
        tables=tables,
        charts=_charts(runs, pdf),
        reasons=reasons.by_run(wrong),
        galleries=galleries,
    )
    with written_whole(out) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")  # a reply may hold half of a surrogate pair
