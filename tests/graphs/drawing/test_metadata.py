"""What is stored of a user's picture is safe to send and to publish."""

import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps, PngImagePlugin

from vgcure_dataset import VGCureError
from vgcure_dataset.graphs.drawing import photos

SECRET = b"SECRET"


def noise(mode="RGB", size=(48, 32)):
    return Image.fromarray(np.random.default_rng(0).integers(0, 256, (*size[::-1], 3), "u1")).convert(mode)


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def segment(kind, data):
    return bytes([0xFF, kind]) + struct.pack(">H", len(data) + 2) + data


def save_with_secrets(picture, name, orientation=1, **options):
    exif, text = Image.Exif(), PngImagePlugin.PngInfo()
    exif.update({ExifTags.Base.Artist: SECRET.decode(), ExifTags.Base.Orientation: orientation})
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSMapDatum] = SECRET.decode()
    text.add_text("mxfile", SECRET.decode())
    text.add_text("mxGraphModel", SECRET.decode(), zip=True)
    text.add_itxt("XML:com.adobe.xmp", SECRET.decode())
    picture.save(name, exif=exif, pnginfo=text, xmp=SECRET, comment=SECRET, icc_profile=SECRET * 30, **options)
    data = Path(name).read_bytes()
    if name.endswith(".png"):
        data = data[:-12] + chunk(b"prVt", SECRET) + data[-12:]
    elif name.endswith(".jpg") and "format" not in options:
        thumbnail = segment(0xE0, b"JFIF\0\1\1\0\0\1\0\1\2\1" + SECRET) + segment(0xED, b"\xff\xd9\xff\xda" + SECRET)
        data = data[:2] + thumbnail + data[2:-2] + segment(0xFE, SECRET) + data[-2:]
    Path(name).write_bytes(data + SECRET)


def stored(name, longest_side=2048):
    data = photos.as_stored(Path(name), longest_side)
    picture = Image.open(io.BytesIO(data))
    picture.load()
    assert SECRET not in data and not picture.getexif()
    assert [key for key in picture.info if not key.startswith(("jfif", "adobe", "progress"))] == []
    return picture


@pytest.mark.parametrize(
    ("mode", "name", "options"),
    [
        ("RGB", "a.jpg", {}),
        ("L", "a.jpg", {"progressive": True}),
        ("RGB", "a.jpg", {"restart_marker_blocks": 1}),
        ("RGB", "a.jpg", {"format": "JPEG", "keep_rgb": True}),
        ("RGB", "a.jpg", {"format": "MPO", "save_all": True, "append_images": [noise()]}),
        ("RGB", "a.png", {}),
        ("P", "a.png", {}),
        ("RGBA", "a.png", {}),
        ("RGB", "a.webp", {}),
    ],
)
def test_the_metadata_goes_and_every_pixel_stays(mode, name, options):
    save_with_secrets(noise(mode), name, **options)
    result = stored(name)
    assert result.format == ("JPEG" if name == "a.jpg" else "PNG")
    assert result.convert("RGB").tobytes() == Image.open(name).convert("RGB").tobytes()


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp"])
def test_a_picture_that_is_encoded_again_has_no_metadata_either(name):
    save_with_secrets(noise(), name)
    assert stored(name, 24).size == (24, 16)
    for orientation in range(9):
        save_with_secrets(noise("L"), name, orientation)
        upright = ImageOps.exif_transpose(Image.open(name)).convert("L")
        assert np.abs(np.asarray(stored(name).convert("L"), int) - np.asarray(upright)).mean() < 4


@pytest.mark.parametrize(("name", "options"), [("a.png", {}), ("a.webp", {}), ("a.jpg", {"quality": 100})])
def test_no_picture_is_too_large_to_send(name, options, monkeypatch):
    monkeypatch.setattr(photos, "MOST_BYTES", 15_000)
    noise(size=(128, 128)).save(name, **options)
    assert 10_000 < len(photos.as_stored(Path(name), 2048)) <= 15_000 and stored(name).size == (128, 128)


@pytest.mark.parametrize(("grey", "white"), [(25_700, 65_535), (1606, 4095)])
def test_16_bits_of_colour_are_not_stored_dark(grey, white):
    header, row = struct.pack(">IIBBBBB", 2, 1, 16, 2, 0, 0, 0), struct.pack(">x6H", *[grey] * 3, *[white] * 3)
    parts = chunk(b"IHDR", header), chunk(b"IDAT", zlib.compress(row)), chunk(b"IEND", b"")
    Path("a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(parts))
    assert np.allclose(stored("a.png"), [[[100] * 3, [255] * 3]], atol=3)


@pytest.mark.parametrize(
    ("mode", "colour", "name"),
    [("RGB", "white", "a.jpg"), ("RGB", "navy", "a.webp"), ("1", 0, "a.png"), ("I;16", 9, "a.png")],
)
def test_a_blank_picture_is_refused(mode, colour, name):
    Image.new(mode, (40, 40), colour).save(name)
    with pytest.raises(VGCureError, match=f"{name} is blank"):
        photos.opened(Path(name))
