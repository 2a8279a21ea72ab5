"""Several drawings on one canvas."""

from collections.abc import Sequence
from math import ceil
from random import Random

from ...core.geometry import Caption, Geometry
from .routing import CANVAS_STEP
from .scene import label_half
from .styles import ALL_STYLES
from .text import bundled_font

TITLE_BAND = 2 * CANVAS_STEP
PACKING_GAP = 100


def _merged(parts: Sequence[Geometry], size: tuple[int, int], **marks: tuple) -> Geometry:
    nodes = {name: node for part in parts for name, node in part.nodes.items()}
    edges = tuple(edge for part in parts for edge in part.edges)
    return Geometry(size, parts[0].style, nodes, edges, marks.get("captions", ()), marks.get("dividers", ()))


def side_by_side(a: Geometry, b: Geometry) -> Geometry:
    """Two titled panels of one size. Node keys gain ``A:`` and ``B:``."""
    width, height = max(a.size[0], b.size[0]), max(a.size[1], b.size[1])
    parts, captions = [], []
    for left, letter, panel in ((0, "A", a), (width, "B", b)):
        dx, dy = (width - panel.size[0]) // 2, (height - panel.size[1]) // 2
        parts.append(panel.moved(left + dx, TITLE_BAND + dy, f"{letter}:"))
        half = label_half(f"Graph {letter}", bundled_font(ALL_STYLES[a.style].font))
        x, y, w, h = left + width // 2, TITLE_BAND // 2, int(half.real), int(half.imag)
        captions.append(Caption((x - w, y - h, x + w, y + h), f"Graph {letter}"))
    return _merged(parts, (2 * width, TITLE_BAND + height), captions=tuple(captions), dividers=(width,))


def packed(parts: Sequence[Geometry], rng: Random) -> Geometry:
    """Drawings of straight, unlabelled edges in rows, with a wide gap round each."""
    cells = []
    for part in rng.sample(parts, len(parts)):
        lefts, tops, rights, bottoms = zip(*(node.box for node in part.nodes.values()), strict=True)
        cells.append(
            (
                part,
                min(lefts),
                min(tops),
                max(rights) - min(lefts) + PACKING_GAP,
                max(bottoms) - min(tops) + PACKING_GAP,
            )
        )

    def in_rows(limit: float) -> list[list[tuple[Geometry, int, int, int, int]]]:
        rows: list[list[tuple[Geometry, int, int, int, int]]] = [[]]
        for cell in cells:
            if rows[-1] and sum(other[3] for other in rows[-1]) + cell[3] > limit:
                rows.append([])
            rows[-1].append(cell)
        return rows

    def size(rows: list[list[tuple[Geometry, int, int, int, int]]]) -> tuple[int, int]:
        return max(sum(cell[3] for cell in row) for row in rows), sum(max(cell[4] for cell in row) for row in rows)

    rows = min(map(in_rows, range(200, 2000, 50)), key=lambda rows: max(size(rows)))
    placed, y = [], 0
    for row in rows:
        x, row_height = (size(rows)[0] - sum(cell[3] for cell in row)) // 2, max(cell[4] for cell in row)
        for part, left, top, width, height in row:
            drop = rng.randint(0, row_height - height)
            placed.append(part.moved(x + PACKING_GAP // 2 - left, y + drop + PACKING_GAP // 2 - top))
            x += width
        y += row_height
    width, height = (ceil(side / CANVAS_STEP) * CANVAS_STEP for side in size(rows))
    return _merged(placed, (width, height))
