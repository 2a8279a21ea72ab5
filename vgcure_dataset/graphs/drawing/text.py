"""Fonts, wrapping, and text as coverage masks."""

import importlib.util
import textwrap
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont, features

from ...core.geometry import TEXT_HEIGHT
from ...core.support.errors import VGCureError


@cache
def bundled_font(name: str) -> str:
    """The path of one of matplotlib's fonts, found without the cost of importing it."""
    spec = importlib.util.find_spec("matplotlib")
    if spec is None or spec.origin is None:
        raise VGCureError("matplotlib, whose fonts are needed, is missing; run pip install matplotlib.")
    return str(Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf" / name)


@cache
def _font(path: str, shaped: bool) -> ImageFont.FreeTypeFont:
    # The basic engine is on every machine, so simple scripts get the same pixels everywhere.
    engine = ImageFont.Layout.RAQM if shaped else ImageFont.Layout.BASIC
    for size in range(TEXT_HEIGHT, 4 * TEXT_HEIGHT):
        font = ImageFont.truetype(path, size, layout_engine=engine)
        if -font.getbbox("E", anchor="ls")[1] >= TEXT_HEIGHT:
            break
    return font


@cache
def _characters(path: str) -> frozenset[int]:
    from fontTools.ttLib import TTFont, TTLibError  # slow to import, and most builds need no check

    try:
        with TTFont(path, fontNumber=0, lazy=True) as font:
            return frozenset(font.getBestCmap() or ())
    except (OSError, TTLibError) as error:
        raise VGCureError(f"Cannot read the font {path}; give --font a TrueType or OpenType file.") from error


def _needs_shaping(text: str) -> bool:
    return not text.isascii() and any(
        unicodedata.bidirectional(char) in ("R", "AL") or unicodedata.category(char).startswith("M")
        for char in unicodedata.normalize("NFC", text)
    )


def undrawable(text: str, font: str) -> str:
    """The characters of ``text`` that ``font`` would show as empty boxes."""
    known = _characters(font)
    return "".join(char for char in unicodedata.normalize("NFC", text) if ord(char) not in known)


def require_drawable(text: str, font: str) -> None:
    if missing := undrawable(text, font):
        raise VGCureError(
            f"The font {Path(font).name} cannot draw {missing[0]!r} in {text!r}; "
            "give --font a font file that can, or leave out --keep-names."
        )
    if _needs_shaping(text) and not features.check_feature("raqm"):
        raise VGCureError(
            f"No --font can draw {text!r} until Pillow can shape its script; "
            "install FriBiDi, or leave out --keep-names."
        )


@lru_cache(maxsize=4096)
def wrapped(text: str, width: int) -> str:
    """``text`` broken into lines at spaces only, so that no word changes."""
    width = max(width, round(2.2 * len(text) ** 0.5))
    return "\n".join(textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False))


@lru_cache(maxsize=4096)
def mask(text: str, font: str) -> NDArray[np.uint8]:
    """The coverage of centred lines of text, cropped to the ink and at least a capital high."""
    face = _font(font, _needs_shaping(text))
    text = unicodedata.normalize("NFC", text)
    left, top, right, bottom = ImageDraw.Draw(Image.new("L", (1, 1))).textbbox(
        (0, 0), text, face, spacing=2, align="center"
    )
    image = Image.new("L", (int(right - left) + 8, int(bottom - top) + 8))
    ImageDraw.Draw(image).text((4 - int(left), 4 - int(top)), text, 255, face, spacing=2, align="center")
    ink = np.asarray(image.crop(image.getbbox() or (0, 0, 1, 1)))
    spare = max(0, TEXT_HEIGHT - len(ink))
    return np.pad(ink, ((spare // 2, spare - spare // 2), (0, 0)))
