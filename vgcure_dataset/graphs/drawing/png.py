"""Palette PNGs. Pillow spends longer packing 4-bit pixels than this takes to write the whole file."""

import struct
import zlib
from collections.abc import Sequence

import deflate
import numpy as np
from numpy.typing import NDArray


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def encode(indexes: NDArray[np.uint8], palette: Sequence[tuple[int, ...]]) -> bytes:
    """A PNG of palette indexes, two to a byte where the colours and the width allow."""
    height, width = indexes.shape
    bits = 4 if len(palette) <= 16 and width % 2 == 0 else 8
    rows = np.zeros((height, 1 + width * bits // 8), np.uint8)  # each starts with filter type 0
    # Of a little-endian pair (a, b), the high byte of the product is 16a + b.
    rows[:, 1:] = (indexes.view("<u2") * 0x1001) >> 8 if bits == 4 else indexes
    return b"".join(
        (
            b"\x89PNG\r\n\x1a\n",
            _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, bits, 3, 0, 0, 0)),
            _chunk(b"PLTE", bytes(channel for colour in palette for channel in colour)),
            _chunk(b"IDAT", bytes(deflate.zlib_compress(rows.ravel().data, 2))),
            _chunk(b"IEND", b""),
        )
    )
