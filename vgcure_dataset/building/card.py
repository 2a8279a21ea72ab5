"""The dataset card: ``dataset_card.md`` filled in with what was built."""

import json
import re
from pathlib import Path
from typing import Any

import jinja2
import pyarrow.parquet as pq
import yaml

from ..graphs.sources import registry
from ..store.folder import Change
from ..store.manifest import Manifest, configs_entry, data_files, manifest_entry
from ..store.schema import COLUMNS
from ..suites import CONFIGS, SUITES

_PACKAGE = Path(__file__).parent.parent


def _template() -> str:
    in_checkout, in_wheel = _PACKAGE.parent / "dataset_card.md", _PACKAGE / "store" / "dataset_card.md"
    return (in_wheel if in_wheel.exists() else in_checkout).read_text(encoding="utf-8")


def _literal(text: object) -> str:
    """Text that Markdown will show as typed."""
    return re.sub(r"[^\w ,.:;/-]|_(?!\w)|(?<!\w)_", lambda match: f"&#{ord(match[0])};", str(text))


def _example(manifest: Manifest, change: Change) -> str:
    files = data_files(manifest)
    file = files["NR_qa" if "NR_qa" in files else next(iter(files))][0]
    staged = change.staging / Path(file.path).name
    with pq.ParquetFile(staged if staged.exists() else change.folder / file.path) as parquet:
        row = parquet.read_row_group(0, ["id", "question", "prompt", "answer", "answer_type"]).to_pylist()[0]
    return json.dumps(row, indent=2, ensure_ascii=False)


def render_card(manifest: Manifest, change: Change) -> str:
    # The card must not depend on the order in which suites were built.
    manifest = {name: manifest[name] for name in SUITES if name in manifest} | manifest
    rows = {name: sum(file.rows for file in files) for name, files in data_files(manifest).items()}
    used = {source for record in manifest.values() for source in record.sources}
    header: dict[str, Any] = {
        "pretty_name": "VGCure",
        "language": ["en"],
        "license": "other" if used or any(r.imported or r.recipe.get("inputs") for r in manifest.values()) else "mit",
        "task_categories": ["visual-question-answering"],
        "tags": ["graphs", "vision-language", "benchmark", "lmms-eval"],
        "configs": configs_entry(manifest),
        "vgcure": manifest_entry(manifest),
    }
    environment = jinja2.Environment(
        undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
    )
    environment.filters["literal"] = _literal
    body = environment.from_string(_template()).render(
        suites=manifest,
        titles={name: suite.title for name, suite in SUITES.items()},
        configs=[CONFIGS[name] for name in rows if name in CONFIGS],
        rows=rows,
        columns={name: meaning for name, (_, meaning) in COLUMNS.items()},
        example=_example(manifest, change),
        sources=list({entry.source: entry for entry in registry() if entry.source in used}.values()),
    )
    return f"---\n{yaml.safe_dump(header, sort_keys=False, width=1000)}---\n\n{body}"
