import io
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw

from vgcure_dataset import VGCureError
from vgcure_dataset.graphs.drawing import photos


def halves(mode, left, right):
    picture = Image.new(mode, (64, 32), right)
    picture.paste(Image.new(mode, (32, 32), left))
    return picture


def stored(picture, name, **options):
    picture.save(name, **options)
    return Image.open(io.BytesIO(photos.as_stored(Path(name), 100)))


def with_palette(picture):
    picture.putpalette([0, 0, 0, 100, 100, 100])
    return picture


@pytest.mark.parametrize(
    ("picture", "name", "options"),
    [
        (halves("RGBA", (100, 100, 100, 255), (0, 0, 0, 0)), "a.png", {}),
        (halves("RGBA", (100, 100, 100, 255), (0, 0, 0, 0)), "a.webp", {"lossless": True}),
        (halves("LA", (0, 155), (0, 0)), "a.png", {}),
        (with_palette(halves("P", 1, 0)), "a.png", {"transparency": 0}),
        (halves("RGB", (100, 100, 100), (1, 2, 3)), "a.png", {"transparency": (1, 2, 3)}),
        (halves("I;16", 25_700, 65_535), "a.png", {}),
        (halves("I;16", 25_700, 300), "a.png", {"transparency": 300}),
        (halves("CMYK", (0, 0, 0, 155), (0, 0, 0, 0)), "a.jpg", {}),
        (halves("I;16", 1606, 4095), "a.png", {}),
        (halves("I;16", 100, 255), "a.png", {}),
    ],
)
def test_any_mode_is_stored_as_it_looks_on_white(picture, name, options):
    result = stored(picture, name, **options)
    assert (result.mode, result.format) == ("RGB", "JPEG" if name == "a.jpg" else "PNG")
    assert np.allclose([result.getpixel((8, 8)), result.getpixel((56, 8))], [[100] * 3, [255] * 3], atol=3)


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp"])
def test_a_picture_is_turned_upright_once(name):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6  # a quarter turn clockwise, which puts the left half on top
    result = stored(halves("L", 0, 255), name, exif=exif)
    assert result.size == (32, 64) and result.getpixel((16, 8))[0] < 9 and result.getpixel((16, 56))[0] > 240
    assert ExifTags.Base.Orientation not in result.getexif()


def test_pictures_that_cannot_be_shown_are_refused(monkeypatch):
    monkeypatch.setattr("PIL.ImageFile.LOAD_TRUNCATED_IMAGES", True)  # as lmms-eval leaves it
    halves("L", 0, 255).save("moving.png", save_all=True, append_images=[halves("L", 255, 0)])
    halves("RGBA", "white", (0, 0, 0, 0)).save("white.png")
    Image.linear_gradient("L").save("whole.jpg")
    Path("cut.jpg").write_bytes(Path("whole.jpg").read_bytes()[:-400])
    for name, cause in {"moving.png": "animation", "white.png": "blank", "cut.jpg": "truncated"}.items():
        with pytest.raises(VGCureError, match=f"{name}.*{cause}"):
            photos.opened(Path(name))
    monkeypatch.setattr(photos, "MOST_PIXELS", 256 * 255)
    with pytest.raises(VGCureError, match=r"whole\.jpg has over 65,280 pixels"):
        photos.opened(Path("whole.jpg"))


def test_lines_that_would_vanish_on_white_are_refused_but_a_white_label_is_not():
    for ink in ("white", "black"):
        picture = Image.new("RGBA", (300, 100))
        draw = ImageDraw.Draw(picture)
        draw.line((0, 50, 300, 50), ink, 2)
        draw.rectangle((0, 30, 60, 70), "navy")
        draw.rounded_rectangle((140, 35, 190, 65), 6, "white")
        picture.save(f"{ink}.png")
    assert photos.opened(Path("black.png")).size == (300, 100)
    with pytest.raises(VGCureError, match="white lines on no background"):
        photos.opened(Path("white.png"))
