"""A contact sheet: chosen rows' pictures, questions and answers in one image."""

import io
import re
import textwrap
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from ...core import Row, registry
from ...core.row import config_of
from ...core.support.errors import VGCureError
from ...core.support.files import written_whole
from ...dataset.store.dataset import Dataset
from ...graphs.drawing.text import bundled_font, undrawable
from . import marks
from .cards import Card

MOST_ROWS = 60
CELL, CAPTION, GAP, COLUMNS = 620, 150, 12, 3
GREY, BLACK, GREEN = (102, 112, 133), (0, 0, 0), (6, 118, 71)


class Words(NamedTuple):
    text: str
    colour: marks.Colour
    most_lines: int
    is_ours: bool = True  # a model's words are drawn as well as the font can


class Panel(NamedTuple):
    picture: bytes
    lines: Sequence[Words]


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
        row = next(dataset.rows_where(config_of(row_id), "id", [row_id]), None)
        if row is None:
            raise VGCureError(f"No row has the id {row_id}; check that it comes from this build.")
        chosen.append(row)
    wanted = _row_numbers(numbers or ("0-5" if configs else "0"))
    for config in configs or ([] if ids else [name for name in dataset.files if name in registry.tasks()]):
        found = {i: row for i, row in enumerate(islice(dataset.rows(config), max(wanted) + 1)) if i in wanted}
        if numbers and max(wanted) not in found:
            raise VGCureError(f"{config} has {dataset.count(config):,} rows; give --rows numbers below that.")
        chosen += [found[i] for i in wanted if i in found]
    return chosen


def of_row(row: Row) -> Panel:
    lines = [
        Words(row.get("id") or row["graph_id"], GREY, 1),
        Words(row.get("question", ""), BLACK, 3),
        Words(row.get("answer", ""), GREEN, 2),
    ]
    return Panel(row["image"]["bytes"], lines)


def of_card(run: str, card: Card) -> Panel:
    """The question, the gold and the reply are in the colours of their marks."""
    if not card.picture:
        raise VGCureError(f"The pictures of {run} are not at hand; name its dataset, as in `vgcure show DATASET`.")
    lines = [
        Words(f"{run}: {card.reason or 'right'}", GREY, 1, is_ours=False),
        Words(card.row["question"], marks.ASKED.colour, 2),
        Words(f"Gold: {card.row['answer']}", GREEN, 1),
        Words(f"Reply, as read: {card.parsed}", marks.REPLY.colour, 2, is_ours=False),
    ]
    if card.differences:
        listed = (f"{heading}: {'; '.join(edges)}" for heading, edges in card.differences.items())
        lines[2:] = [Words(text, marks.REPLY.colour, 2, is_ours=False) for text in listed]
    return Panel(card.picture, lines)


def _caption_font(panels: Sequence[Panel], file: Path | None) -> ImageFont.FreeTypeFont:
    path = str(file or bundled_font("DejaVuSans.ttf"))
    text = "".join(word for panel in panels for line in panel.lines if line.is_ours for word in line.text.split())
    if missing := undrawable(text, path):
        raise VGCureError(f"The font {Path(path).name} cannot draw {missing[0]!r}; give --font the build's font file.")
    return ImageFont.truetype(path, 17)


def save_sheet(panels: Sequence[Panel], out: Path, font_file: Path | None = None) -> None:
    if out.suffix.lower() not in (".png", ".jpg", ".jpeg", ".pdf"):
        raise VGCureError(f"--out is {out}; give a name that ends in .png, .jpg or .pdf.")
    if len(panels) > MOST_ROWS:
        raise VGCureError(f"That is {len(panels)} rows, and a sheet holds {MOST_ROWS}; choose fewer.")
    font = _caption_font(panels, font_file)
    columns = min(COLUMNS, len(panels))
    width, height = CELL + GAP, CELL + CAPTION + GAP
    sheet = Image.new("RGB", (columns * width + GAP, -(-len(panels) // columns) * height + GAP), "#d9dde3")
    for i, panel in enumerate(panels):
        cell = Image.new("RGB", (CELL, CELL + CAPTION), "white")
        picture = Image.open(io.BytesIO(panel.picture)).convert("RGB")
        picture.thumbnail((CELL, CELL), Image.Resampling.LANCZOS)
        cell.paste(picture, ((CELL - picture.width) // 2, (CELL - picture.height) // 2))
        y = CELL + 4
        for words in panel.lines:
            for line in textwrap.wrap(words.text, 64, max_lines=words.most_lines, placeholder=" ..."):
                ImageDraw.Draw(cell).text((10, y), line, words.colour, font)
                y += 23
        sheet.paste(cell, (GAP + i % columns * width, GAP + i // columns * height))
    with written_whole(out) as draft:
        sheet.save(draft)
