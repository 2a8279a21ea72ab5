"""MCDGraph as the files that LLaMA-Factory and InternVL's trainer read."""

import io
import json
import tempfile
from pathlib import Path
from typing import Any

from PIL import Image

from ..errors import VGCureError
from ..progress import progress
from ..seeds import seeded
from ..store.dataset import Dataset, Row
from ..suites import SUITES

NAME = "mcdgraph"


def _conversation(row: Row, tag: str) -> list[dict[str, str]]:
    return [{"from": "human", "value": tag + row["prompt"]}, {"from": "gpt", "value": row["answer"]}]


def _llamafactory(rows: list[Row], out: Path) -> dict[str, str]:
    # It looks for pictures relative to its dataset_dir.
    records = [{"conversations": _conversation(row, "<image>"), "images": [row["path"]]} for row in rows]
    columns = {"messages": "conversations", "images": "images"}
    info = {NAME: {"file_name": f"{NAME}.json", "formatting": "sharegpt", "columns": columns}}
    return {f"{NAME}.json": json.dumps(records, indent=1), "dataset_info.json": json.dumps(info, indent=2)}


def _internvl(rows: list[Row], out: Path) -> dict[str, str]:
    records = (
        {"id": i, "image": row["path"], "width": row["size"][0], "height": row["size"][1]}
        | {"conversations": _conversation(row, "<image>\n")}
        for i, row in enumerate(rows)
    )
    meta: dict[str, Any] = {"root": str(out), "annotation": str(out / f"{NAME}.jsonl")}
    meta |= {"data_augment": False, "repeat_time": 1, "length": len(rows)}
    return {f"{NAME}.jsonl": "\n".join(map(json.dumps, records)), "meta.json": json.dumps({NAME: meta}, indent=2)}


FORMATS = {"llamafactory": _llamafactory, "internvl": _internvl}


def export(dataset: Dataset, form: str, out: Path) -> int:
    """Write the pictures and the trainer's files into the new folder ``out``, and return the row count."""
    if form not in FORMATS:
        raise VGCureError(f"Unknown --format {form!r}; choose from {', '.join(FORMATS)}.")
    configs = [config.name for config in SUITES[NAME].configs]
    dataset.record(configs[0])
    out = out.resolve()
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise VGCureError(f"{out} is not empty; give --out a new folder.")
    out.parent.mkdir(parents=True, exist_ok=True)
    rows: list[Row] = []
    with tempfile.TemporaryDirectory(dir=out.parent) as scratch:
        draft = Path(scratch, "export")
        (draft / "images").mkdir(parents=True)
        with progress("Exporting", sum(map(dataset.count, configs))) as advance:
            for config in configs:
                for row in dataset.rows(config, ["image", "prompt", "answer"]):
                    png, path = row.pop("image")["bytes"], f"images/{len(rows):06}.png"
                    (draft / path).write_bytes(png)
                    rows.append(row | {"path": path, "size": Image.open(io.BytesIO(png)).size})
                    advance(1)
        seeded("export").shuffle(rows)  # so that a trainer's "first N samples" covers all three tasks
        for name, text in FORMATS[form](rows, out).items():
            (draft / name).write_text(text + "\n", encoding="utf-8")
        if out.exists():
            out.rmdir()
        draft.rename(out)
    return len(rows)
