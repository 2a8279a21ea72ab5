"""What the user has said of their files, and what follows from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from ...core.recipe import Flag, Options
from ...core.support.errors import VGCureError


class Named(NamedTuple):
    """The three parts of ``--columns``. The relation is empty if there is none."""

    source: str
    relation: str
    target: str

    @property
    def headings(self) -> list[str]:
        """Those that are given by heading, not by number."""
        return [name for name in self if name and not name.isdigit()]


@dataclass(frozen=True)
class Hints(Options):
    """The build options of any suite that reads a user's graph files."""

    directed: bool | None = Flag("How to read the edges of your graphs.", bool, "--directed/--undirected").default(None)
    header: bool | None = Flag("Whether your edge lists start with column names.", bool).default(None)
    columns: str | Sequence[str] | None = Flag(
        "Your files' columns, by heading, attribute or number from 1. RELATION may be left out.",
        metavar="SOURCE,RELATION,TARGET",
    ).default(None)
    encoding: str | None = Flag("The text encoding of your files, such as cp1251.", metavar="NAME").default(None)
    keep_names: bool = Flag("Draw your graphs' own names, in place of E1 and R1.", bool, "--keep-names").default(False)

    of_a_picture: ClassVar[bool] = False  # whether the files say what pictures show, and are not for us to draw

    @property
    def named(self) -> Named | None:
        if self.columns is None:
            return None
        parts = self.columns.split(",") if isinstance(self.columns, str) else self.columns
        names = [str(part or "").strip() for part in parts]
        if len(names) not in (2, 3) or not (names[0] and names[-1]) or len(set(names)) < len(names):
            raise VGCureError(
                f"--columns is {','.join(names)!r}; give SOURCE,RELATION,TARGET or SOURCE,TARGET, "
                "as different headings or as numbers from 1."
            )
        return Named(names[0], names[1] if len(names) == 3 else "", names[-1])

    def direction(self, title: str, stated: bool | None, stated_by: str = "") -> bool:
        """Whether to read edges as directed, given what the file says."""
        if stated is None and self.directed is None:
            raise VGCureError(f"{title} does not say whether its edges are directed; add --directed or --undirected.")
        if stated is False and self.directed:
            raise VGCureError(
                f"{title} is undirected{stated_by and f', by {stated_by}'}, so its edges have no direction to keep; "
                "leave out --directed."
            )
        return bool(stated if self.directed is None else self.directed)

    def allow_mixed(self, title: str) -> None:
        if self.directed is not False:
            raise VGCureError(f"{title} has both directed and undirected edges; add --undirected, or make them alike.")

    def allow_made_up_relations(self, title: str, unused: Sequence[str], source: str, target: str) -> None:
        """Random relations beside a user's own names would pass for theirs."""
        if self.keep_names and unused and not self.columns:
            raise VGCureError(
                f"{title} has no relation by a name that is known, and has text under {', '.join(unused)}; give "
                f"--columns '{source},{unused[0]},{target}' if that is the relation, or --columns '{source},{target}' "
                "if there is none."
            )
