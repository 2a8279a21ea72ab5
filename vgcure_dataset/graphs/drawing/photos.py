"""Pictures that we did not draw: reading their files, and storing them with as little change as can be."""

import io
import warnings
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PIL import ExifTags, Image, ImageFile, ImageOps

from ...core.support.errors import VGCureError, first_line

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
MOST_PIXELS = 80_000_000  # under the size at which Pillow suspects a decompression bomb
JPEG_QUALITY = 92


def opened(path: Path) -> Image.Image:
    """The decoded picture. Raises ``VGCureError`` if it is broken, too large, animated or blank."""
    too_large = VGCureError(f"The picture {path} has over {MOST_PIXELS:,} pixels; shrink it.")
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            patch.object(ImageFile, "LOAD_TRUNCATED_IMAGES", False),  # which importing lmms-eval turns on
            Image.open(path, formats=("PNG", "JPEG", "WEBP")) as picture,
        ):
            if picture.width * picture.height > MOST_PIXELS:
                raise too_large
            picture.load()
            picture.getexif()  # which Pillow reads only on demand, and may be broken too
            is_animated = picture.format != "MPO" and getattr(picture, "is_animated", False)
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, SyntaxError, ValueError) as error:
        raise VGCureError(
            f"Cannot read the picture {path} ({first_line(error)}); save it again as PNG, JPEG or WebP."
        ) from error
    if is_animated:
        raise VGCureError(f"The picture {path} is an animation; save the frame that shows the graph by itself.")
    if picture.has_transparency_data and on_white(picture).getcolors(maxcolors=1):
        raise VGCureError(f"The picture {path} is blank on a white background; save it with a background of its own.")
    return picture


def on_white(picture: Image.Image) -> Image.Image:
    """The picture in RGB, with white behind whatever is transparent."""
    if picture.mode.startswith("I"):  # Pillow would clip 16-bit greys, and not scale them
        shades = np.asarray(picture)
        picture = Image.fromarray(np.where(shades == picture.info.get("transparency"), 255, shades >> 8).astype("u1"))
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA")).convert("RGB")


def encoded(picture: Image.Image, as_jpeg: bool) -> bytes:
    file = io.BytesIO()
    if as_jpeg:  # with colour at full resolution, or thin coloured lines would blur
        picture.save(file, "JPEG", quality=JPEG_QUALITY, subsampling=0)
    else:
        picture.save(file, "PNG")
    return file.getvalue()


def as_stored(path: Path, longest_side: int) -> bytes:
    """A picture's file, upright, on white and at most ``longest_side`` pixels a side.

    A PNG or JPEG that is so already keeps its bytes. A WebP becomes a PNG, as some servers cannot read it.
    """
    picture = opened(path)
    is_plain = picture.mode in ("1", "L", "P", "RGB") and not picture.has_transparency_data
    is_upright = picture.getexif().get(ExifTags.Base.Orientation, 1) == 1
    if is_plain and is_upright and picture.format in ("PNG", "JPEG") and max(picture.size) <= longest_side:
        return path.read_bytes()
    flat = on_white(ImageOps.exif_transpose(picture))
    flat.thumbnail((longest_side, longest_side), Image.Resampling.LANCZOS)
    return encoded(flat, as_jpeg=picture.format in ("JPEG", "MPO"))  # many phones write their JPEGs as MPO
