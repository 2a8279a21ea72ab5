"""What goes beside an export: the trainer's settings for those rows, where its defaults would fail or do harm."""

import io
import math
import shlex
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from PIL import Image

from ...core import Row

TOKEN_SIDE = 28  # pixels, in Qwen2-VL and Qwen2.5-VL
SPARE_TOKENS = 64  # for the chat template

_TEMPLATES = Environment(loader=FileSystemLoader(Path(__file__).parent), undefined=StrictUndefined)
_TEMPLATES.filters["quoted"] = lambda path: shlex.quote(str(path))


def settings_page(form: str, name: str, splits: Mapping[str, Sequence[Row]], out: Path, room_to_reason: int) -> str:
    """A byte of text is taken to be a token, which is at the safe end."""
    rows = [row for split in splits.values() for row in split]
    sizes = [Image.open(io.BytesIO(png)).size for png in {row["image"]["bytes"] for row in rows}]
    picture_tokens = max(math.ceil(width / TOKEN_SIDE) * math.ceil(height / TOKEN_SIDE) for width, height in sizes)
    return _TEMPLATES.get_template(f"{form}.md").render(
        name=name,
        out=out,
        validation=out / ("validation.parquet" if "validation" in splits else "train.parquet"),
        rows_a_picture=round(len(rows) / len(sizes)),
        least_pixels=min(map(math.prod, sizes)),
        most_pixels=max(map(math.prod, sizes)),
        prompt_tokens=picture_tokens + max(len(row["prompt"].encode()) for row in rows) + SPARE_TOKENS,
        reply_tokens=max(len(row["answer"].encode()) for row in rows) + SPARE_TOKENS + room_to_reason,
    )


def easyr1_reward_file() -> str:
    return _TEMPLATES.get_template("easyr1_reward.py.jinja").render(python=sys.executable)
