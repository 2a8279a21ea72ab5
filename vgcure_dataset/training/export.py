"""Training rows as the files that other trainers read."""

import io
import json
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image

from ..core import Condition, Row
from ..core.row import config_of
from ..core.support.errors import VGCureError
from ..core.support.progress import progress
from ..core.support.seeds import seeded
from ..dataset.store.dataset import Dataset
from ..evaluation import protocol
from ..rewards import REWARD_COLUMNS
from .examples import TrainingSet, chat, difficulty, may_reason, question_configs, taught_reply
from .instructions import easyr1_reward_file, settings_page

ROW_GROUP = 256
_COLUMNS = [*REWARD_COLUMNS, "graph_id", "num_edges", "prompt", "image"]

ExportedRow = Mapping[str, Any]


class Export(NamedTuple):
    name: str  # of its suites
    splits: dict[str, list[Row]]  # ``train``, and ``validation`` if there is one
    draft: Path  # where its files are written
    out: Path  # where they will be
    condition: Condition


def _write(path: Path, text: str) -> None:
    path.write_text(text + "\n", encoding="utf-8")


@lru_cache(maxsize=4)
def _in_rgb(png: bytes) -> bytes:
    """Pillow resizes a palette picture without smoothing, so a trainer that resizes it first breaks its letters."""
    Image.open(io.BytesIO(png)).convert("RGB").save(file := io.BytesIO(), "PNG", compress_level=3)
    return file.getvalue()


def _with_picture_files(export: Export) -> list[tuple[Row, str]]:
    """Save each picture once, and give each training row with the path of its picture within the export."""
    (export.draft / "images").mkdir()
    rows = list(export.splits["train"])
    seeded("export").shuffle(rows)  # so that a trainer's "first N samples" covers every task
    pictures = dict.fromkeys(row["image"]["bytes"] for row in rows)
    paths = {png: f"images/{number:06}.png" for number, png in enumerate(pictures)}
    with progress("Writing pictures", len(paths)) as advance:
        for png, path in paths.items():
            (export.draft / path).write_bytes(_in_rgb(png))
            advance(1)
    return [(row, paths[row["image"]["bytes"]]) for row in rows]


def _conversation(row: Row, tag: str, export: Export) -> list[dict[str, str]]:
    reply = taught_reply(row, export.condition)
    return [{"from": "human", "value": tag + row["prompt"]}, {"from": "gpt", "value": reply}]


def _llamafactory(export: Export) -> None:
    # It looks for pictures relative to its dataset_dir.
    rows, file = _with_picture_files(export), f"{export.name}.json"
    records = [{"conversations": _conversation(row, "<image>", export), "images": [path]} for row, path in rows]
    columns = {"messages": "conversations", "images": "images"}
    info = {export.name: {"file_name": file, "formatting": "sharegpt", "columns": columns}}
    _write(export.draft / file, json.dumps(records, indent=1))
    _write(export.draft / "dataset_info.json", json.dumps(info, indent=2))


def _internvl(export: Export) -> None:
    lines, file = [], f"{export.name}.jsonl"
    for number, (row, path) in enumerate(_with_picture_files(export)):
        width, height = Image.open(io.BytesIO(row["image"]["bytes"])).size
        record = {"id": number, "image": path, "width": width, "height": height}
        lines.append(json.dumps(record | {"conversations": _conversation(row, "<image>\n", export)}))
    meta: dict[str, object] = {"root": str(export.out), "annotation": str(export.out / file)}
    meta |= {"data_augment": False, "repeat_time": 1, "length": len(lines)}
    _write(export.draft / file, "\n".join(lines))
    _write(export.draft / "meta.json", json.dumps({export.name: meta}, indent=2))


def _facts(row: Row) -> dict[str, Any]:
    """What a reward needs to score a reply, and what a curriculum needs to order the rows."""
    facts: ExportedRow = row
    return {name: facts[name] for name in REWARD_COLUMNS} | {
        "config": config_of(row["id"]),
        "difficulty": difficulty(row),
    }


def _write_parquet(path: Path, records: Iterable[ExportedRow], count: int, images_decode: bool) -> None:
    """If ``images_decode``, the datasets library will give the column ``images`` as RGB pictures, and not as bytes."""
    import datasets  # slow to import

    rest = iter(records)
    first = next(rest)
    features = datasets.Features.from_arrow_schema(pa.Table.from_pylist([first]).schema)
    if images_decode:
        features["images"] = datasets.List(datasets.Image(mode="RGB"))
    with pq.ParquetWriter(path, features.arrow_schema) as writer, progress(f"Writing {path.name}", count) as advance:
        rest = chain([first], rest)
        while group := list(islice(rest, ROW_GROUP)):
            writer.write_table(pa.Table.from_pylist(group, features.arrow_schema))
            advance(len(group))


def _write_splits(export: Export, record_of: Callable[[Row], ExportedRow], images_decode: bool, reward: str) -> None:
    """A Parquet file for each split, and the Python file of the reward."""
    for split, rows in export.splits.items():
        records = ({**record_of(row), "images": [{"bytes": _in_rgb(row["image"]["bytes"])}]} for row in rows)
        _write_parquet(export.draft / f"{split}.parquet", records, len(rows), images_decode)
    _write(export.draft / "reward.py", reward)


def _trl(export: Export) -> None:
    def record(row: Row) -> ExportedRow:
        reply = taught_reply(row, export.condition)
        return {"prompt": chat("user", row["prompt"]), "completion": chat("assistant", reply), **_facts(row)}

    _write_splits(export, record, True, "from vgcure_dataset import reward, strict_reward")


def _verl(export: Export) -> None:
    def record(row: Row) -> ExportedRow:
        return {
            "data_source": f"vgcure/{config_of(row['id'])}",
            "prompt": chat("user", "<image>" + row["prompt"]),
            "reward_model": {"style": "rule", "ground_truth": row["answer"]},
            "extra_info": _facts(row),
        }

    _write_splits(export, record, False, "from vgcure_dataset.rewards import verl_reward as compute_score")


def _easyr1(export: Export) -> None:
    def record(row: Row) -> ExportedRow:
        # Its reward is given no column but the answer, so that has to hold all the facts.
        return _facts(row) | {"problem": "<image>" + row["prompt"], "answer": json.dumps(_facts(row))}

    _write_splits(export, record, True, easyr1_reward_file())


FORMATS = {"llamafactory": _llamafactory, "internvl": _internvl, "trl": _trl, "verl": _verl, "easyr1": _easyr1}


def _rows(dataset: Dataset, condition: Condition) -> list[Row]:
    """Every row, with the graphs in random order and each graph's rows together, as packing needs them."""
    configs: Sequence[str] = question_configs(dataset)
    pictures: dict[bytes, Any] = {}  # dozens of rows may share one
    by_graph, wordings = defaultdict(list), {config: dataset.wording(config) for config in configs}
    with progress(f"Reading the {dataset.split} split", sum(map(dataset.count, configs))) as advance:
        for row in chain.from_iterable(dataset.rows(config, _COLUMNS) for config in configs):
            row["image"] = pictures.setdefault(row["image"]["bytes"], row["image"])
            row["prompt"] = protocol.prompt(condition, wordings[config_of(row["id"])], row)
            by_graph[row["graph_id"]].append(row)
            advance(1)
    return list(chain(*seeded("export").sample(list(by_graph.values()), len(by_graph))))


def export(source: TrainingSet, form: str, out: Path, condition: Condition) -> int:
    """Write the trainer's files into the new folder ``out``, and return the count of training rows."""
    if form not in FORMATS:
        raise VGCureError(f"Unknown --format {form!r}; choose from {', '.join(FORMATS)}.")
    if condition.input != "image":
        raise VGCureError(f"An export has pictures, and VGCURE_INPUT is {condition.input}; unset it.")
    out = out.resolve()
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise VGCureError(f"{out} is not empty; give --out a new folder.")
    out.parent.mkdir(parents=True, exist_ok=True)
    splits = {part.split: _rows(part, condition) for part in (source.dataset, source.validation) if part.suites}
    with tempfile.TemporaryDirectory(dir=out.parent) as scratch:
        draft = Path(scratch, "export")
        draft.mkdir()
        FORMATS[form](Export(source.name, splits, draft, out, condition))
        room = protocol.ROOM_TO_REASON if any(may_reason(row, condition) for row in splits["train"]) else 0
        _write(draft / "README.md", settings_page(form, source.name, splits, out, room))
        if out.exists():
            out.rmdir()
        draft.rename(out)
    return len(splits["train"])
