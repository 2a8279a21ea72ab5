"""The report: one HTML file with no scripts and nothing to fetch."""

import base64
import io
import json
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

import jinja2
import matplotlib

from .. import registry
from ..analysis.reasons import failures
from ..analysis.scored import Scored, ScoredRun, protocols
from ..analysis.table import Cell, Column, Line, Table
from ..analysis.tables import all_tables
from ..core.row import config_of
from ..progress import progress
from ..seeds import seeded
from . import figures, formats

LONGEST_REPLY = 1500


def _data_url(kind: str, data: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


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


def _shortened(text: str) -> str:
    """A long reply's answer is as often at its end as at its start."""
    half = LONGEST_REPLY // 2
    return text if len(text) <= LONGEST_REPLY else f"{text[:half]} [...] {text[-half:]}"


def _read_as(item: Scored) -> str:
    if item.score.parsed is None:
        return "no answer"
    shown = registry.tasks()[config_of(item.row["id"])].answer_to(item.row).describe(item.score.parsed)
    return shown if isinstance(shown, str) else json.dumps(shown, ensure_ascii=False)


def _pictures(runs: Sequence[ScoredRun], ids: set[str]) -> dict[str, str]:
    """The pictures of those rows whose dataset is at hand, by id."""
    datasets = {run.run.dataset.location: run.run.dataset for run in runs if run.run.dataset}
    return {
        row["id"]: _data_url("png", row["image"]["bytes"])
        for dataset in datasets.values()
        for config in set(map(config_of, ids)) & dataset.files.keys()
        for row in dataset.rows(config, ["id", "image"])
        if row["id"] in ids
    }


def _gallery(run: ScoredRun, failures: dict[str, list[Scored]], count: int) -> list[dict[str, Any]]:
    """A random sample that takes each reason in turn."""
    samples = [
        [(why, item) for item in seeded(why).sample(items, min(count, len(items)))]
        for why, items in sorted(failures.items())
    ]
    chosen = [pair for turn in zip_longest(*samples) for pair in turn if pair][:count]
    pictures = _pictures([run], {item.row["id"] for _, item in chosen})
    return [
        {
            "reason": why,
            "row": item.row,
            "task": registry.tasks()[config_of(item.row["id"])].title,
            "picture": pictures.get(item.row["id"]),
            "reply": _shortened(item.reply.text or ""),
            "rule": item.score.rule,
            "parsed": _shortened(_read_as(item)),
        }
        for why, item in chosen
    ]


def _charts(runs: Sequence[ScoredRun], pdf: Path | None) -> list[dict[str, object]]:
    shown: list[dict[str, object]] = []
    with matplotlib.rc_context(figures.STYLE):
        charts = list(figures.charts(runs))
        with progress("Figures", len(charts)) as advance:
            for chart in charts:
                file = io.BytesIO()
                chart.figure.savefig(file, format="svg", metadata={"Date": None})
                pictures = _pictures(runs, {row for _, row in chart.samples})
                samples = [(caption, pictures[row]) for caption, row in chart.samples if row in pictures]
                shown.append(chart._asdict() | {"url": _data_url("svg+xml", file.getvalue()), "samples": samples})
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
        galleries=[(run.run, _gallery(run, found, failures_shown)) for run, found in zip(runs, wrong, strict=True)],
    )
    out.parent.mkdir(parents=True, exist_ok=True)
    draft = out.with_name(f".{out.name}.part")
    draft.write_text(page, encoding="utf-8", errors="replace")  # a reply may hold half of a surrogate pair
    draft.replace(out)
