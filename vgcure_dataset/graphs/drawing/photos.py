"""Pictures that we did not draw: reading their files, and storing them with as little change as can be."""

import io
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageFile, ImageOps

from ...core.support.errors import VGCureError, first_line
from .metadata import without_metadata

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
MOST_PIXELS = 80_000_000  # under the size at which Pillow suspects a decompression bomb
MOST_BYTES = 3_750_000  # 5 MB in base 64, the lowest limit among the large vendors
JPEG_QUALITY = 92
LEAST_CONTRAST = 8  # of 255; a picture whose shades all lie closer is blank
THICKEST_LINE = 9  # pixels
_DEEP = "vgcure:16 bits"
_JPEGS = ("JPEG", "MPO")  # many phones write their JPEGs as MPO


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
            if any(";16" in str(tile[3]) for tile in picture.tile):  # of which Pillow keeps no trace in colour
                picture.info[_DEEP] = True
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
    shown = picture if picture.mode == "RGB" and _is_plain(picture) else on_white(picture)
    if np.ptp(shown.getextrema(), axis=1).max() < LEAST_CONTRAST:
        if picture.has_transparency_data:
            raise VGCureError(
                f"The picture {path} is blank on a white background; save it with a background of its own."
            )
        raise VGCureError(
            f"The picture {path} is blank; export it again{', with 8 bits a colour' * (_DEEP in picture.info)}."
        )
    if picture.has_transparency_data and _has_white_lines(picture, shown):
        raise VGCureError(f"The picture {path} has white lines on no background; save it with a background of its own.")
    return picture


def _has_white_lines(picture: Image.Image, flat: Image.Image) -> bool:
    """Whether most of the thin strokes on its transparent part vanish on white, as those of a dark theme do."""
    from scipy import ndimage  # slow to import

    is_ink = np.asarray(picture.convert("RGBA").getchannel("A")) > 127
    if is_ink.all():  # as in a screenshot, whose alpha channel is unused
        return False
    is_thin = is_ink & ~ndimage.maximum_filter(ndimage.minimum_filter(is_ink, THICKEST_LINE), THICKEST_LINE)
    vanished = int((np.asarray(flat)[is_thin].min(axis=1) > 255 - 2 * LEAST_CONTRAST).sum())
    return vanished > max(is_thin.sum() / 2, THICKEST_LINE**2)


def _is_plain(picture: Image.Image) -> bool:
    """Whether every decoder shows it alike."""
    return picture.mode in ("1", "L", "P", "RGB") and not picture.has_transparency_data and _DEEP not in picture.info


def _in_8_bits(shades: NDArray[Any], white: int) -> NDArray[np.uint8]:
    """Scanners and scripts put 8 to 14 bits in a file of 16, which would be nearly black if it were only scaled."""
    brightest = max(int(shades.max()), 1)
    return (shades.astype("u4") * 255 // (brightest if brightest <= white // 4 else white)).astype("u1")


def on_white(picture: Image.Image) -> Image.Image:
    """The picture in RGB, with white behind whatever is transparent."""
    if picture.mode.startswith("I"):  # Pillow would clip 16-bit greys, and not scale them
        shades = np.asarray(picture)
        is_clear = shades == picture.info.get("transparency")
        picture = Image.fromarray(np.where(is_clear, 255, _in_8_bits(np.where(is_clear, 0, shades), 65_535)))
    elif _DEEP in picture.info:
        shades = np.asarray(picture.convert("RGBA"))
        picture = Image.fromarray(np.dstack([_in_8_bits(shades[..., :3], 255), shades[..., 3]]))
    flat = Image.new("RGB", picture.size, "white")
    if picture.has_transparency_data:
        picture = picture.convert("RGBA")
    flat.paste(picture, mask=picture if picture.mode == "RGBA" else None)
    return flat


def encoded(picture: Image.Image, as_jpeg: bool, quality: int = JPEG_QUALITY) -> bytes:
    file = io.BytesIO()
    if as_jpeg:  # with colour at full resolution, or thin coloured lines would blur
        picture.save(file, "JPEG", quality=quality, subsampling=0)
    else:
        picture.save(file, "PNG")
    return file.getvalue()


def _files(path: Path, longest_side: int) -> Iterator[bytes]:
    """The ways to store a picture, from the most faithful to the smallest."""
    picture = opened(path)
    orientation = picture.getexif().get(ExifTags.Base.Orientation)
    is_turned = orientation in range(2, 9)
    if _is_plain(picture) and not is_turned and picture.format != "WEBP" and max(picture.size) <= longest_side:
        yield without_metadata(path.read_bytes())
    flat = on_white(picture)  # which has none of the metadata
    if is_turned:  # a tag would not do, as many servers ignore it
        flat.getexif()[ExifTags.Base.Orientation] = orientation
        ImageOps.exif_transpose(flat, in_place=True)
    flat.thumbnail((longest_side, longest_side), Image.Resampling.LANCZOS)
    if picture.format not in _JPEGS:
        yield encoded(flat, as_jpeg=False)
    for quality in range(JPEG_QUALITY, 0, -15):
        yield encoded(flat, as_jpeg=True, quality=quality)


def as_stored(path: Path, longest_side: int) -> bytes:
    """A picture's file with no metadata: upright, on white, and within ``longest_side`` pixels and ``MOST_BYTES``.

    A PNG or JPEG that needs no other change is not encoded again. A WebP becomes a PNG, as some servers cannot read
    it, and a PNG that would be too large becomes a JPEG.
    """
    return next(file for file in _files(path, longest_side) if len(file) <= MOST_BYTES)
