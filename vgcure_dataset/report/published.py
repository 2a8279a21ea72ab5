"""The figures in Tables 3 and 4 of Zhu et al. (ACL 2025), where they can be read beside a run's.

``published.json`` has, in the paper's column order, the rows that could be transcribed whole and whose figures
are possible together. LLaVA-NeXT's 33.84 and 51.16 are under CN, where always replying True gives them.
"""

import json
from collections.abc import Sequence
from pathlib import Path

from ..recipe import STRUCTURES
from ..scoring.metrics import metrics
from ..suites import CONFIGS, SUITES
from .scored import ScoredRun
from .tables import Cell, Line, Table

_BY_THEIR_SCORER = ("set_f1", "hits_at_1", "path_em_f1")
_LARGEST_GRAPH = 19


def _like_the_paper(run: ScoredRun) -> bool:
    rows = [item.row for config, items in run.configs.items() if CONFIGS[config].suite == "vgcure" for item in items]
    usual = all(row["structure"] in STRUCTURES and (row["num_nodes"] or 0) <= _LARGEST_GRAPH for row in rows)
    return bool(rows) and run.run.input == "image" and (usual or run.run.on_release)


def add_published(tables: Sequence[Table], runs: Sequence[ScoredRun]) -> None:
    """Add the paper's rows to the VGCure tables, leaving blank what cannot be compared."""
    comparable = [run for run in runs if _like_the_paper(run)]
    if not comparable:
        return
    same_rows, released = all(run.run.on_release for run in comparable), runs[0].protocol == "released"
    figures = json.loads(Path(__file__).with_name("published.json").read_text(encoding="utf-8"))
    hidden = (() if released else _BY_THEIR_SCORER) + (() if same_rows else ("label_acc",))
    for form, number in (("qa", 3), ("fc", 4)):
        table = next((table for table in tables if f"(as Table {number})" in table.title), None)
        if table is None:
            continue
        keys = [
            f"{c.name} {m.name}" for c in SUITES["vgcure"].configs if c.format == form for m in metrics(c.answer_type)
        ]
        for model, values in figures[form].items():
            shown = {
                key: Cell(value / 100) for key, value in zip(keys, values, strict=True) if key.split()[1] not in hidden
            }
            cells = [shown.get(column.key) for column in table.columns]
            table.lines += [Line(f"{model} (published)", cells, "published")] if any(cells) else []
        if not any(line.kind == "published" for line in table.lines):
            continue
        note = f"Published rows are from Table {number} of Zhu et al. (ACL 2025), and were not run here"
        note += (
            "."
            if same_rows
            else ". They were measured on the authors' rows, not these, so they are context, not a ranking."
        )
        note += " GPT-4o-mini was run on 50 graphs of each structure."
        if form == "qa" and not released:
            note += " Their list scores come from the authors' scorer, and are shown only under --protocol released."
        if form == "qa" and not same_rows:
            note += " Their path label accuracy is left out, as 96% of their path questions have the answer Yes."
        if form == "fc" and not same_rows:
            note += " Many of their claims can be judged without the picture; ours cannot."
        table.notes.append(note)
