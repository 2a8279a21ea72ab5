"""VGCure's build options: which graphs, and how they look."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from ...core.recipe import Flag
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
class VGCureOptions(Hints):
    structures: tuple[str, ...] = Flag(
        "The kinds of graph: synthetic, real, or names such as er,dblp. Default: all."
    ).default(STRUCTURES)
    style: str = Flag("The drawing style: default, paper, filled, boxes or dark.").default("default")
    layout: str = Flag("How nodes are placed: force (the default), layered, circular or radial.").default("force")
    names: str = Flag("How nodes are named: default (E1, E2, ...), letters or words.").default("default")
    nodes: tuple[int, int] | None = Flag("The range of node counts, within 4-100.", metavar="MIN-MAX").default(None)
    font: str | None = Flag("A TrueType or OpenType file for all text.", Path).default(None)
    from_graphs: "GraphInput | Iterable[GraphInput] | None" = Flag(
        "Your graphs: CSV, TSV, GraphML, GEXF, GML, DOT, Pajek or JSON, also as .gz.", list[Path], "--from", "FILE..."
    ).default(None)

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
        return vars(self) | {"from_graphs": None, "inputs": {}}

    @classmethod
    def parse(cls, **given: Any) -> Self:
        is_own = "from_graphs" in given
        if not is_own and any(given.get(name, usual) != usual for name, usual in vars(Hints()).items()):
            raise VGCureError(
                "--keep-names, --directed, --undirected, --header, --columns and --encoding describe your own graphs; "
                "add --from FILE."
            )
        if is_own and "structures" in given:
            raise VGCureError("--from replaces the built-in structures; leave out --structures.")
        given["structures"] = () if is_own else _structures(given.get("structures"))
        given["nodes"] = _nodes(given.get("nodes"))
        if given.get("font"):
            given["font"] = str(Path(given["font"]).resolve())
        return cls(**given)

    @cached_property
    def inputs(self) -> Mapping[str, EdgeList]:
        """The user's graphs, by structure."""
        return {} if self.from_graphs is None else read_inputs(self.from_graphs, self)

    def record(self) -> dict[str, object]:
        font = None
        if self.font:
            font = {"name": Path(self.font).name, "sha256": hashlib.sha256(Path(self.font).read_bytes()).hexdigest()}
        chosen = {name: getattr(self, name) for name in ("structures", "nodes", "style", "layout", "names")}
        inputs = [(name, graph.digest) for name, graph in self.inputs.items()]
        return chosen | {"font": font, "keep_names": self.keep_names, "inputs": inputs}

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
