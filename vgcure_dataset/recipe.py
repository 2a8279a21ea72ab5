"""Everything that decides the content of a build."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .drawing.layouts import LAYOUTS
from .drawing.styles import STYLES
from .errors import VGCureError
from .graphs.names import NAMINGS
from .graphs.real import REAL
from .graphs.synthetic import SYNTHETIC
from .wording import Wording

STRUCTURES = (*SYNTHETIC, *REAL)
MOST_GRAPHS = 100_000
FEWEST_NODES, MOST_NODES = 4, 100


@dataclass(frozen=True)
class Recipe:
    seed: int = 0
    graphs: int | None = None
    structures: tuple[str, ...] = STRUCTURES
    nodes: tuple[int, int] | None = None
    style: str = "default"
    layout: str = "force"
    names: str = "default"
    font: str | None = None
    keep_names: bool = False
    reverb: bool = False
    wording: Wording = field(default_factory=Wording)
    inputs: tuple[tuple[str, str], ...] = ()  # the name and digest of each of the user's graphs
    sources: Path = Path()  # where the real sources lie, which has no effect on content

    def __post_init__(self) -> None:
        if self.graphs is not None and not 1 <= self.graphs <= MOST_GRAPHS:
            raise VGCureError(f"--graphs is {self.graphs}; give a number from 1 to {MOST_GRAPHS:,}.")
        choices: dict[str, Any] = {"style": STYLES, "layout": LAYOUTS, "names": NAMINGS}
        for option, known in choices.items():
            if getattr(self, option) not in known:
                raise VGCureError(f"Unknown --{option} {getattr(self, option)!r}; choose from {', '.join(known)}.")
        if self.keep_names and self.names != "default":
            raise VGCureError("--keep-names and --names contradict each other; give one of them.")

    def record(self, *options: str) -> dict[str, Any]:
        """The named options as the card records them, with no path from this machine."""
        values: dict[str, Any] = {option: getattr(self, option) for option in ("seed", "graphs", *options)}
        if values.get("font"):
            font = Path(values["font"])
            values["font"] = {"name": font.name, "sha256": hashlib.sha256(font.read_bytes()).hexdigest()}
        return values | {"wording": dict(self.wording.replaced)}


def parse_structures(value: str | Sequence[str] | None) -> tuple[str, ...]:
    """Structure names in their standard order, from names and the groups ``synthetic`` and ``real``."""
    groups = {"synthetic": tuple(SYNTHETIC), "real": tuple(REAL), "all": STRUCTURES}
    groups |= {name: (name,) for name in STRUCTURES}
    words = ["all"] if value is None else value.split(",") if isinstance(value, str) else value
    chosen: set[str] = set()
    for word in words or [""]:
        if word.strip().lower() not in groups:
            raise VGCureError(f"Unknown structure {word!r}; choose from {', '.join(groups)}.")
        chosen.update(groups[word.strip().lower()])
    return tuple(name for name in STRUCTURES if name in chosen)


def parse_nodes(value: str | int | Sequence[int] | None) -> tuple[int, int] | None:
    if value is None:
        return None
    text = str(value) if isinstance(value, str | int) else "-".join(map(str, value))
    match = re.fullmatch(r"(\d{1,9})(?:\s*-\s*(\d{1,9}))?", text.strip())
    low, high = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
    if not FEWEST_NODES <= low <= high <= MOST_NODES:
        raise VGCureError(f"--nodes is {text!r}; give MIN-MAX within {FEWEST_NODES}-{MOST_NODES}, such as 20-50.")
    return low, high
