"""VGCure's build options: which graphs, and how they look."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from ...core import Options
from ...core.support.errors import VGCureError
from ...graphs.drawing.layouts import LAYOUTS
from ...graphs.drawing.styles import STYLES
from ...graphs.drawing.text import require_drawable
from ...graphs.edge_list import EdgeList
from ...graphs.names import NAMINGS
from ...graphs.parsing import GraphInput, Hints, read_inputs
from ...graphs.real import REAL
from ...graphs.synthetic import SYNTHETIC

STRUCTURES = (*SYNTHETIC, *REAL)
FEWEST_NODES, MOST_NODES = 4, 100
USUAL_NODES = 9


def _structures(value: str | Sequence[str] | None) -> tuple[str, ...]:
    """Structure names in their standard order, from names and the groups ``synthetic`` and ``real``."""
    groups = {"synthetic": tuple(SYNTHETIC), "real": tuple(REAL), "all": STRUCTURES}
    groups |= {name: (name,) for name in STRUCTURES}
    if value is None:
        return STRUCTURES
    words = value.split(",") if isinstance(value, str) else value
    chosen: set[str] = set()
    for word in words or [""]:
        if word.strip().lower() not in groups:
            raise VGCureError(f"Unknown structure {word!r}; choose from {', '.join(groups)}.")
        chosen.update(groups[word.strip().lower()])
    return tuple(name for name in STRUCTURES if name in chosen)


def _nodes(value: str | int | Iterable[int] | None) -> tuple[int, int] | None:
    if value is None:
        return None
    text = "-".join(map(str, value)) if isinstance(value, Iterable) and not isinstance(value, str) else str(value)
    match = re.fullmatch(r"(\d{1,9})(?:\s*-\s*(\d{1,9}))?", text.strip())
    low, high = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
    if not FEWEST_NODES <= low <= high <= MOST_NODES:
        raise VGCureError(f"--nodes is {text!r}; give MIN-MAX within {FEWEST_NODES}-{MOST_NODES}, such as 20-50.")
    return low, high


@dataclass(frozen=True)
class VGCureOptions(Options):
    structures: tuple[str, ...] = STRUCTURES
    nodes: tuple[int, int] | None = None
    style: str = "default"
    layout: str = "force"
    names: str = "default"
    font: str | None = None
    keep_names: bool = False
    inputs: Mapping[str, EdgeList] = field(default_factory=dict)  # the user's graphs, by structure

    def __post_init__(self) -> None:
        choices: dict[str, Iterable[str]] = {"style": STYLES, "layout": LAYOUTS, "names": NAMINGS}
        for option, known in choices.items():
            if getattr(self, option) not in known:
                raise VGCureError(f"Unknown --{option} {getattr(self, option)!r}; choose from {', '.join(known)}.")
        if self.keep_names and self.names != "default":
            raise VGCureError("--keep-names and --names contradict each other; give one of them.")
        if self.font:
            require_drawable("ER0123456789" if self.names == "default" else "AZaz", self.font)

    def __getstate__(self) -> dict[str, object]:
        """Workers find their graphs in their jobs, so the user's whole graphs are not sent to them."""
        return vars(self) | {"inputs": {}}

    @classmethod
    def keywords(cls) -> list[str]:
        own = (name for name in super().keywords() if name != "inputs")
        return list(dict.fromkeys([*own, "from_graphs", *Hints._fields]))

    @classmethod
    def parse(cls, **given: Any) -> Self:
        own: GraphInput | Iterable[GraphInput] | None = given.pop("from_graphs", None)
        hints = Hints(**{name: given.pop(name) for name in Hints._fields if name in given})
        if own is None and hints != Hints():
            raise VGCureError(
                "--keep-names, --directed, --undirected, --header, --columns and --encoding describe your own graphs; "
                "add --from FILE."
            )
        given["keep_names"] = hints.keep_names
        if own is not None and "structures" in given:
            raise VGCureError("--from replaces the built-in structures; leave out --structures.")
        given["structures"] = _structures(given.get("structures")) if own is None else ()
        given["nodes"] = _nodes(given.get("nodes"))
        if given.get("names", "").lower() == "e1":
            given["names"] = "default"
        if given.get("font"):
            given["font"] = str(Path(given["font"]).resolve())
        checked = cls(**given)  # before any file is read, which may take a while
        return checked if own is None else cls(**given, inputs=read_inputs(own, hints))

    def record(self) -> dict[str, object]:
        font = None
        if self.font:
            font = {"name": Path(self.font).name, "sha256": hashlib.sha256(Path(self.font).read_bytes()).hexdigest()}
        return vars(self) | {"font": font, "inputs": [(name, graph.digest) for name, graph in self.inputs.items()]}

    @property
    def if_undrawable(self) -> str:
        if self.layout != "force":
            return f"the {self.layout} layout found no room for them; try --layout force"
        if self.inputs:
            return "the graph is too dense to draw whole; give --nodes for smaller samples, such as --nodes 5-8"
        return "they are too large; give fewer --nodes"

    @property
    def growth(self) -> float:
        return max(1, sum(self.nodes) / 2 / USUAL_NODES) ** 1.5 if self.nodes else 1
