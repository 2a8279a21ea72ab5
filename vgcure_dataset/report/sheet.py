"""A contact sheet: chosen rows' pictures, questions and answers in one image."""

import io
import re
import textwrap
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from .. import registry
from ..core import Row
from ..core.row import config_of
from ..drawing.text import bundled_font, undrawable
from ..errors import VGCureError
from ..store.dataset import Dataset

MOST_ROWS = 60
CELL, CAPTION, GAP, COLUMNS = 620, 150, 12, 3


def _row_numbers(text: str) -> list[int]:
    ranges = [re.fullmatch(r"\s*(\d{1,9})(?:-(\d{1,9}))?\s*", part) for part in text.split(",")]
    spans = [range(int(match[1]), int(match[2] or match[1]) + 1) for match in ranges if match]
    if len(spans) < len(ranges) or not all(spans) or sum(map(len, spans)) > MOST_ROWS:
        raise VGCureError(f"--rows is {text!r}; give up to {MOST_ROWS} row numbers, such as 0-5,9.")
    return [number for span in spans for number in span]


def choose_rows(dataset: Dataset, configs: Sequence[str], numbers: str | None, ids: Sequence[str]) -> list[Row]:
    """The rows with those ids and numbers. With no config named, the first row of each."""
    chosen = []
    for row_id in ids:
        row = next((row for row in dataset.rows(config_of(row_id)) if row.get("id") == row_id), None)
        if row is None:
            raise VGCureError(f"No row has the id {row_id}; check that it comes from this build.")
        chosen.append(row)
    wanted = _row_numbers(numbers or ("0-5" if configs else "0"))
    for config in configs or ([] if ids else [name for name in dataset.files if name in registry.tasks()]):
        found = {i: row for i, row in enumerate(islice(dataset.rows(config), max(wanted) + 1)) if i in wanted}
        if numbers and max(wanted) not in found:
            raise VGCureError(f"{config} has {dataset.count(config):,} rows; give --rows numbers below that.")
        chosen += [found[i] for i in wanted if i in found]
    if len(chosen) > MOST_ROWS:
        raise VGCureError(f"That is {len(chosen)} rows, and a sheet holds {MOST_ROWS}; choose fewer.")
    return chosen


def _caption_font(rows: Sequence[Row], file: Path | None) -> ImageFont.FreeTypeFont:
    path = str(file or bundled_font("DejaVuSans.ttf"))
    words = "".join(word for row in rows for word in f"{row.get('question', '')} {row.get('answer', '')}".split())
    if missing := undrawable(words, path):
        raise VGCureError(f"The font {Path(path).name} cannot draw {missing[0]!r}; give --font the build's font file.")
    return ImageFont.truetype(path, 17)


def save_sheet(rows: Sequence[Row], out: Path, font_file: Path | None = None) -> None:
    if out.suffix.lower() not in (".png", ".jpg", ".jpeg", ".pdf"):
        raise VGCureError(f"--out is {out}; give a name that ends in .png, .jpg or .pdf.")
    font = _caption_font(rows, font_file)
    columns = min(COLUMNS, len(rows))
    width, height = CELL + GAP, CELL + CAPTION + GAP
    sheet = Image.new("RGB", (columns * width + GAP, -(-len(rows) // columns) * height + GAP), "#d9dde3")
    for i, row in enumerate(rows):
        cell = Image.new("RGB", (CELL, CELL + CAPTION), "white")
        picture = Image.open(io.BytesIO(row["image"]["bytes"])).convert("RGB")
        picture.thumbnail((CELL, CELL), Image.Resampling.LANCZOS)
        cell.paste(picture, ((CELL - picture.width) // 2, (CELL - picture.height) // 2))
        y = CELL + 4
        for text, colour, most in (
            (row.get("id") or row["graph_id"], "#667085", 1),
            (row.get("question", ""), "black", 3),
            (row.get("answer", ""), "#067647", 2),
        ):
            for line in textwrap.wrap(text, 64, max_lines=most, placeholder=" ..."):
                ImageDraw.Draw(cell).text((10, y), line, colour, font)
                y += 23
        sheet.paste(cell, (GAP + i % columns * width, GAP + i // columns * height))
    out.parent.mkdir(parents=True, exist_ok=True)
    sheet.save(out)
