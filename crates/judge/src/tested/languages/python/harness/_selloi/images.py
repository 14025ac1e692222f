"""Shows a matrix of pixels in the feedback."""

from __future__ import annotations

import base64
import struct
import zlib


def as_html(matrix: list[object]) -> str | None:
    """Return an image element, or nothing if this is not a matrix of pixels."""
    try:
        rows = [[_colour(pixel) for pixel in row] for row in matrix if isinstance(row, list)]
    except ValueError:
        return None
    if len(rows) != len(matrix) or len({len(row) for row in rows}) != 1 or not rows[0]:
        return None
    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 2, 0, 0, 0)
    pixels = zlib.compress(b"".join(b"\0" + b"".join(row) for row in rows))
    png = b"\x89PNG\r\n\x1a\n" + _chunk(b"IHDR", header) + _chunk(b"IDAT", pixels) + _chunk(b"IEND", b"")
    return f'<img alt="{len(rows[0])} x {len(rows)}" src="data:image/png;base64,{base64.b64encode(png).decode()}">'


def _colour(pixel: object) -> bytes:
    parts = pixel if isinstance(pixel, (list, tuple)) and len(pixel) == 3 else [pixel] * 3
    return bytes(map(_level, parts))


def _level(part: object) -> int:
    if isinstance(part, float) and 0 <= part <= 1:
        return round(255 * part)
    if isinstance(part, int) and 0 <= part <= 255:
        return part
    raise ValueError(part)


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
