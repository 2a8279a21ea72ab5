"""The second solver for out-neighbors, and the check of each picture's tags."""

import io
import json
from itertools import combinations

import numpy as np
from PIL import Image

from ...core.row import Row
from ...core.stored import NOT_IN_FORM, Stored, as_lists, differs

LEAST_YELLOW = 0.35  # of a tag's box; the rest is its letters


def neighbors(stored: Stored) -> str | None:
    slots = stored.slots("sketches.neighbors.question")
    if not slots:
        return NOT_IN_FORM
    return differs(sorted(as_lists(stored.row["answer"])), sorted(stored.network[slots["a"]]))


def tags(row: Row) -> list[str]:
    """Each node must have a yellow tag that is wholly inside the picture, and that no other covers."""
    boxes = json.loads(row["geometry"] or "")["nodes"]
    if sorted(boxes) != sorted(json.loads(row["graph"] or "")["nodes"]):
        return ["the nodes that are tagged are not the graph's"]
    picture, found = Image.open(io.BytesIO(row["image"]["bytes"])).convert("RGB"), []
    for name, box in boxes.items():
        red, green, blue = np.asarray(picture.crop(box)).T
        is_inside = min(box) >= 0 and box[2] <= picture.width and box[3] <= picture.height
        if not is_inside or np.mean((red > 200) & (green > 180) & (blue < 100)) < LEAST_YELLOW:
            found.append(f"the tag {name} does not show")
    for (a, one), (b, other) in combinations(boxes.items(), 2):
        if one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]:
            found.append(f"the tags {a} and {b} overlap")
    return found
