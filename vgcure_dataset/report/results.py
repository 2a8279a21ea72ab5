"""Scored runs, in every form that they can be had in."""

import gc
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ..analysis import breakdowns, summary, tables
from ..analysis.runs import Source, read_runs
from ..analysis.scored import ScoredRun, score_runs
from ..analysis.table import Table
from ..errors import VGCureError
from . import formats

if TYPE_CHECKING:
    import pandas as pd

    from .cards import Card

WRITERS = {"csv": formats.as_csv, "markdown": formats.as_markdown, "latex": formats.as_latex}


@contextmanager
def without_collection() -> Iterator[None]:
    """Python would scan millions of new objects for cycles again and again, and they have none."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def check_page_name(out: Path) -> None:
    if out.suffix.lower() not in (".html", ".htm"):
        raise VGCureError(f"--out is {out}; give a name that ends in .html (figures go to --pdf DIR).")


class Results:
    """Some runs' scores. ``vgcure_dataset.results`` makes one.

    Wherever a method takes ``by``, that is any of ``structure``, ``directed``, ``task``, ``variant``, ``nodes`` and
    ``edges``; the last two are put in bins.
    """

    def __init__(self, runs: Sequence[ScoredRun]) -> None:
        self._runs = runs

    @classmethod
    def read(
        cls,
        sources: Sequence[Source],
        datasets: Sequence[str | Path],
        names: Sequence[str],
        protocol: str,
        skip_contradicted: bool,
    ) -> Self:
        with without_collection():
            return cls(score_runs(read_runs(sources, datasets, names), protocol, skip_contradicted))

    def __repr__(self) -> str:
        return formats.as_markdown([self.leaderboard()])

    @cached_property
    def rows(self) -> "pd.DataFrame":
        """A line for each reply: the run, the row's columns, the reply, what it was read as, its score and why."""
        from ..analysis import frames  # pandas is slow to import

        return frames.rows(self._runs)

    def save_rows(self, out: str | Path) -> None:
        """Write ``rows`` as CSV or Parquet, by the ending of ``out``."""
        from ..analysis import frames

        frames.save_rows(self.rows, Path(out))

    def summary(self, by: str | Iterable[str] | None = None) -> "pd.DataFrame":
        """A line for each run, kind of row, task or group, and metric: its value, interval and number of replies."""
        from ..analysis import frames

        return frames.summary(self._runs, breakdowns.split_columns(by or ()))

    def leaderboard(self) -> Table:
        return tables.leaderboard(self._runs)

    def tables(self, by: str | Iterable[str] | None = None) -> list[Table]:
        """What ``vgcure score`` prints, the leaderboard first."""
        return tables.tables_by(self._runs, breakdowns.split_columns(by)) if by else tables.all_tables(self._runs)

    def text(self, form: str = "markdown", by: str | Iterable[str] | None = None) -> str:
        """The tables as ``markdown``, ``latex`` or ``csv``."""
        if form not in WRITERS:
            raise VGCureError(f"Unknown format {form!r}; choose from {', '.join(WRITERS)}.")
        return WRITERS[form](self.tables(by))

    def json(self, by: str | Iterable[str] | None = None) -> dict[str, object]:
        """What ``vgcure score --json`` prints."""
        parts = {"by": breakdowns.records(self._runs, breakdowns.split_columns(by))} if by else {}
        return summary.as_json(self._runs) | parts

    def cards(self, ids: Collection[str]) -> list[tuple[str, "Card"]]:
        """Each run's name with each of its replies to these rows, the picture marked."""
        from .cards import cards_of

        if absent := [name for name in ids if not any(name in run.run.rows for run in self._runs)]:
            raise VGCureError(f"No run has a reply to {absent[0]}; `vgcure score --rows FILE.csv` lists the ids.")
        found = []
        for run in self._runs:
            items = [item for scores in run.tasks.values() for item in scores.items if item.row["id"] in ids]
            found += [(run.name, card) for card in cards_of(run, items)]
        return found

    def report(self, out: str | Path = "report.html", pdf: str | Path | None = None, failures: int = 24) -> Path:
        """Write the page that ``vgcure report`` does, and give its path.

        Each figure is also saved in the folder ``pdf``, if it is given. Each run shows up to ``failures`` cards.
        """
        from .page import write_report  # matplotlib is slow to import

        check_page_name(Path(out))
        write_report(self._runs, Path(out), Path(pdf) if pdf else None, failures)
        return Path(out)
