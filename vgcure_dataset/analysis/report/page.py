"""The report: one HTML file with no scripts and nothing to fetch."""

import base64
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2
import matplotlib
from PIL import Image

from ...core.support.files import written_whole
from ...core.support.progress import progress
from ..results import seeing
from ..results.failures import failures, reason_counts
from ..results.findings import findings
from ..results.leaderboard import Leaderboard
from ..results.provenance import provenance
from ..results.scored_run import ScoredRun
from . import cards, figures, formats, seeing_chart, tables
from .heat_map import heat_map

MANY_ROWS = 20_000  # for which progress is shown
CHART_DPI = 240  # as SVG, the charts of a full run would take 1.7 MB
TALLEST_WEBP = 16_000  # pixels


def _data_url(webp: bytes) -> str:
    return f"data:image/webp;base64,{base64.b64encode(webp).decode()}"


def _small_picture(data: bytes, side: int) -> str:
    picture, file = Image.open(io.BytesIO(data)).convert("RGB"), io.BytesIO()
    picture.thumbnail((side, side), Image.Resampling.LANCZOS)
    picture.save(file, "WEBP", quality=55)
    return _data_url(file.getvalue())


def _in_words(value: object) -> str:
    """A value of a run's provenance."""
    if isinstance(value, Mapping):
        return "; ".join(
            f"{str(key).replace('_', ' ')}: {_in_words(item)}" for key, item in value.items() if item != []
        )
    if isinstance(value, list):
        return ", ".join(map(_in_words, value))
    return f"{value:,}" if type(value) is int else str(value)


def _charts(charts: Iterable[figures.Chart], runs: Sequence[ScoredRun], pdf: Path | None) -> Iterator[dict[str, Any]]:
    with matplotlib.rc_context(figures.STYLE):
        for chart in charts:
            file = io.BytesIO()
            dpi = min(CHART_DPI, TALLEST_WEBP / chart.figure.get_figheight())
            chart.figure.savefig(file, format="webp", dpi=dpi)
            if pdf:
                with written_whole(pdf / f"{chart.name}.pdf") as draft:
                    chart.figure.savefig(draft, metadata={"CreationDate": None})
            rows = cards.stored_rows(runs, {row for _, row in chart.samples})
            samples = [(name, rows[row]["image"]["bytes"]) for name, row in chart.samples if row in rows]
            yield chart._asdict() | {"url": _data_url(file.getvalue()), "samples": samples}


def write_report(board: Leaderboard, out: Path, pdf: Path | None, failures_shown: int) -> None:
    runs = [standing.run for standing in board.standings]
    wrong, galleries = [], []
    with progress("Writing the report", len(runs) + 1, sum(run.row_count for run in runs) > MANY_ROWS) as advance:
        for run in runs:
            if found := failures(run):
                counts = list(reason_counts(run, found))
                rows = cards.failed_rows(run, found, failures_shown)
                pairs = cards.failed_pairs(run, -(-failures_shown // 2))
                galleries.append((run.name, tables.reasons_by_task(run, counts), rows, pairs))
                wrong += counts
            advance(1)
        charts = list(_charts(figures.charts(runs), runs, pdf))
        splits = list(seeing.seeing(runs))
        split_charts = list(_charts(seeing_chart.charts(splits), runs, pdf))
        advance(1)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "value": formats.value_text,
        "interval": formats.interval_text,
        "picture": _small_picture,
        "words": _in_words,
    }
    page = environment.get_template("page.html").render(
        runs=runs,
        leaderboard=tables.leaderboard(board),
        findings={run.name: findings(run) for run in runs},
        heat_map=list(heat_map(runs)),
        charts=charts,
        seeing={"charts": split_charts, "runs": splits, "note": seeing.NOTE},
        galleries=galleries,
        reasons=tables.reasons_by_run(runs, wrong),
        tables=tables.all_tables(board, for_report=True)[1:],
        provenance={run.name: provenance(run) for run in runs},
    )
    with written_whole(out) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")  # a reply may hold half of a surrogate pair
