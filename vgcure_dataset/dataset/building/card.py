"""The dataset card: ``dataset_card.md`` filled in with what was built."""

import hashlib
import io
import json
import re
from collections.abc import Mapping
from pathlib import Path

import jinja2
import pyarrow.parquet as pq
from PIL import Image

from ...core import registry
from ...core.subset import subset_group
from ...core.support.version import __version__
from ...graphs import sources
from ..store.folder import Change
from ..store.manifest import (
    Manifest,
    SuiteRecord,
    build_name,
    by_split,
    card_text,
    configs_entry,
    data_files,
    is_added_split,
    manifest_entry,
    suite_of,
)
from ..store.schema import COLUMNS

_HERE = Path(__file__).parent


def _template() -> str:
    in_checkout, in_wheel = _HERE.parents[2] / "dataset_card.md", _HERE / "dataset_card.md"
    return (in_wheel if in_wheel.exists() else in_checkout).read_text(encoding="utf-8")


def _literal(text: object) -> str:
    """Text that Markdown will show as typed."""
    return re.sub(r"[^\w ,.:;/-]|_(?!\w)|(?<!\w)_", lambda match: f"&#{ord(match[0])};", str(text))


_JINJA = jinja2.Environment(
    undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
)
_JINJA.filters["literal"] = _literal


def _is_ours(record: SuiteRecord) -> bool:
    """Whether it holds nothing that was imported, and no graph or picture of the user's."""
    return not record.imported and not record.recipe.get("inputs")


def _example(manifest: Manifest, change: Change) -> tuple[str, str | None]:
    """Part of a row, and the path of a staged copy of its picture. Only a picture that we drew is copied."""
    record = max(manifest.values(), key=_is_ours)  # the first of ours, or else the first
    staged = change.staging / record.files[0].path
    with pq.ParquetFile(staged if staged.exists() else change.folder / record.files[0].path) as parquet:
        columns = ["id", "question", "prompt", "answer", "answer_type", "image"]
        row = next(parquet.iter_batches(1, columns=columns)).to_pylist()[0]
    png = row.pop("image")["bytes"]
    text = json.dumps(row, indent=2, ensure_ascii=False)
    is_drawn = Image.open(io.BytesIO(png)).mode == "P"  # a suite may also hold other people's photographs
    if not (_is_ours(record) and is_drawn):
        return text, None
    path = f"data/example-{hashlib.sha256(png).hexdigest()[:16]}.png"
    (change.staging / "data").mkdir(exist_ok=True)
    (change.staging / path).write_bytes(png)
    return text, path


def _sections(manifest: Manifest) -> Mapping[str, list[str]]:
    """The text of each block in the suites' own card files, by block. Suites that agree on a text give it once."""
    found: dict[str, list[str]] = {
        block: [] for block in ("intro", "tasks", "licence", "cite", "differences", "limits")
    }
    for name, record in manifest.items():
        suite = registry.suites().get(suite_of(name))
        if suite and suite.card:
            template = _JINJA.from_string(suite.card.read_text(encoding="utf-8"))
            for block in found.keys() & template.blocks.keys():
                text = "".join(template.blocks[block](template.new_context({"record": record}))).strip()
                if text and text not in found[block]:
                    found[block].append(text)
    return found


def _first_task(files: Mapping[str, Mapping[str, object]]) -> str | None:
    """The name to give ``--tasks`` in the card's example: a subset, or else any task that has test rows."""
    names = {subset: subset_group(subset) for subset in registry.subsets()}
    names |= {config: task.eval_task for config, task in registry.tasks().items()}
    return next((name for config, name in names.items() if "test" in files.get(config, ())), None)


def render_card(manifest: Manifest, change: Change) -> str:
    # The card must not depend on the order in which suites were built.
    titles = {name: suite.title for name, suite in registry.suites().items()}
    for split, word in (("train", "training"), ("validation", "validation")):
        titles |= {build_name(name, split): f"{suite.title}, {word} split" for name, suite in registry.suites().items()}
    manifest = {name: manifest[name] for name in titles if name in manifest} | manifest
    files = {config: by_split(own) for config, own in data_files(manifest).items()}
    used = {source for record in manifest.values() for source in record.sources}
    is_all_ours = not used and all(map(_is_ours, manifest.values()))
    example, picture = _example(manifest, change)
    header = {
        "pretty_name": "VGCure",
        "language": ["en"],
        "license": "mit" if is_all_ours else "other",
        "task_categories": ["visual-question-answering"],
        "tags": ["graphs", "vision-language", "benchmark", "lmms-eval"],
        "configs": configs_entry(manifest),
        "vgcure": manifest_entry(manifest),
    }
    body = _JINJA.from_string(_template()).render(
        suites=manifest,
        titles=titles,
        first_config=next(config for config in (*registry.subsets(), *files) if config in files),
        tasks=registry.tasks(),
        first_task=_first_task(files),
        files=files,
        has_training_split=any(map(is_added_split, manifest)),
        sections=_sections(manifest),
        columns={name: meaning for name, (_, meaning) in COLUMNS.items()},
        example=example,
        picture=picture,
        version=__version__,
        sources=list({entry.source: entry for entry in sources.registry() if entry.source in used}.values()),
    )
    return card_text(header, body)
