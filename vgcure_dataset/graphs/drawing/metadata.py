"""Taking all but the pixels out of a PNG or JPEG, without encoding it again.

Only the parts that a decoder needs are kept. The rest may hold a location, a thumbnail from before a crop, or the
diagram's own source, which is the answer. Pillow cannot write a JPEG without encoding it.
"""

import re
from collections.abc import Iterator

_PNG_START, _PNG_END = b"\x89PNG\r\n\x1a\n", b"\0\0\0\0IEND\xaeB`\x82"
_PNG_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT")

_JPEG_START, _JPEG_END = b"\xff\xd8", b"\xff\xd9"
_MARKER = re.compile(rb"\xff[\xc0-\xcf\xd9-\xfe]")  # all but those that stand alone or within a scan
_SCAN, _JFIF, _ADOBE = 0xDA, 0xE0, 0xEE  # every marker from JFIF's on is an application's, or a comment


def _png_parts(data: bytes) -> Iterator[bytes]:
    start = len(_PNG_START)
    while (kind := data[start + 4 : start + 8]).isalnum() and kind != b"IEND":
        end = start + 12 + int.from_bytes(data[start : start + 4])
        if kind in _PNG_CHUNKS:
            yield data[start:end]
        start = end


def _jpeg_parts(data: bytes) -> Iterator[bytes]:
    """Up to the end of the first picture, after which phones put other pictures and videos."""
    end = len(_JPEG_START)
    while (marker := _MARKER.search(data, end)) and marker[0] != _JPEG_END:
        kind, start = marker[0][1], marker.end()
        end = start + int.from_bytes(data[start : start + 2])
        content = data[start + 2 : end]
        if kind == _SCAN:
            following = _MARKER.search(data, end)
            end = following.start() if following else len(data)
        # The headers of JFIF and Adobe say how the colours are coded. JFIF's ends with the size of its thumbnail.
        if kind == _JFIF and content.startswith(b"JFIF\0") and len(content) >= 14:
            yield marker[0] + b"\0\x10" + content[:12] + b"\0\0"
        elif kind == _ADOBE and content.startswith(b"Adobe") and len(content) >= 12:
            yield marker[0] + b"\0\x0e" + content[:12]
        elif kind < _JFIF:
            yield data[marker.start() : end]


def without_metadata(data: bytes) -> bytes:
    """The file of a PNG or a JPEG that decodes, with the same pixels and nothing else: not even its orientation."""
    if data.startswith(_PNG_START):
        return b"".join((_PNG_START, *_png_parts(data), _PNG_END))
    return b"".join((_JPEG_START, *_jpeg_parts(data), _JPEG_END))
