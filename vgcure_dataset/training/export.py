"""Training rows as the files that LLaMA-Factory and InternVL's trainer read."""

import hashlib
import io
import json
import tempfile
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from ..errors import VGCureError
from ..progress import progress
from ..seeds import seeded
from .examples import TrainingSet


class Example(NamedTuple):
    prompt: str
    answer: str
    path: str  # of its picture, within the export
    size: tuple[int, int]


def _conversation(row: Example, tag: str) -> list[dict[str, str]]:
    return [{"from": "human", "value": tag + row.prompt}, {"from": "gpt", "value": row.answer}]


def _llamafactory(rows: list[Example], name: str, out: Path) -> dict[str, str]:
    # It looks for pictures relative to its dataset_dir.
    records = [{"conversations": _conversation(row, "<image>"), "images": [row.path]} for row in rows]
    columns = {"messages": "conversations", "images": "images"}
    info = {name: {"file_name": f"{name}.json", "formatting": "sharegpt", "columns": columns}}
    return {f"{name}.json": json.dumps(records, indent=1), "dataset_info.json": json.dumps(info, indent=2)}


def _internvl(rows: list[Example], name: str, out: Path) -> dict[str, str]:
    records = (
        {"id": i, "image": row.path, "width": row.size[0], "height": row.size[1]}
        | {"conversations": _conversation(row, "<image>\n")}
        for i, row in enumerate(rows)
    )
    meta: dict[str, object] = {"root": str(out), "annotation": str(out / f"{name}.jsonl")}
    meta |= {"data_augment": False, "repeat_time": 1, "length": len(rows)}
    return {f"{name}.jsonl": "\n".join(map(json.dumps, records)), "meta.json": json.dumps({name: meta}, indent=2)}


FORMATS = {"llamafactory": _llamafactory, "internvl": _internvl}


def export(source: TrainingSet, form: str, out: Path) -> int:
    """Write the pictures and the trainer's files into the new folder ``out``, and return the row count."""
    if form not in FORMATS:
        raise VGCureError(f"Unknown --format {form!r}; choose from {', '.join(FORMATS)}.")
    dataset, configs = source.dataset, source.configs
    out = out.resolve()
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise VGCureError(f"{out} is not empty; give --out a new folder.")
    out.parent.mkdir(parents=True, exist_ok=True)
    rows: list[Example] = []
    paths: dict[bytes, str] = {}  # dozens of rows may share a picture
    with tempfile.TemporaryDirectory(dir=out.parent) as scratch:
        draft = Path(scratch, "export")
        (draft / "images").mkdir(parents=True)
        with progress("Exporting", sum(map(dataset.count, configs))) as advance:
            for config in configs:
                for row in dataset.rows(config, ["image", "prompt", "answer"]):
                    png = row["image"]["bytes"]
                    path = paths.setdefault(hashlib.sha256(png).digest(), f"images/{len(rows):06}.png")
                    if not (draft / path).exists():
                        (draft / path).write_bytes(png)
                    rows.append(Example(row["prompt"], row["answer"], path, Image.open(io.BytesIO(png)).size))
                    advance(1)
        seeded("export").shuffle(rows)  # so that a trainer's "first N samples" covers every task
        for name, text in FORMATS[form](rows, source.name, out).items():
            (draft / name).write_text(text + "\n", encoding="utf-8")
        if out.exists():
            out.rmdir()
        draft.rename(out)
    return len(rows)
