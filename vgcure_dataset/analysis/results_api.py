"""Scored runs, in every form that they can be had in."""

import gc
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.metric import LOSSES
from ..core.support.errors import VGCureError
from .report import as_json, formats
from .report.pivot import Table
from .report.tables import all_tables, leaderboard, named, tables_by
from .results.caveats import file_notes
from .results.leaderboard import Leaderboard
from .results.measuring import all_scores, row_counts
from .results.scored_run import ScoredRun
from .results.slices import split_columns
from .results.tidy import PRIMARY

if TYPE_CHECKING:
    import pandas as pd

    from .report.cards import Card

FEW_FAILURES = 4
WRITERS: Mapping[str, Callable[[Sequence[Table]], str]] = {
    "csv": formats.as_csv,
    "markdown": formats.as_markdown,
    "latex": formats.as_latex,
}


@contextmanager
def without_collection() -> Iterator[None]:
    """Python would spend a quarter of the time scanning millions of new objects for cycles, and they have none."""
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

    Wherever a method takes ``by``, that is any of ``structure``, ``directed``, ``task``, ``variant``, ``nodes``,
    ``edges`` and ``avg_degree``; the last three are put in bins.
    """

    def __init__(self, runs: Sequence[ScoredRun], rank_by: str | None = None, against: str | None = None) -> None:
        self._runs = runs
        self._board = Leaderboard(runs, rank_by, against)

    def __repr__(self) -> str:
        return formats.as_markdown([self.leaderboard()]) if self._runs else "No runs."

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        return formats.as_html(self.leaderboard()) if self._runs else repr(self)

    def metrics(self) -> dict[str, float]:
        """The scores under flat names, for a logger: ``ladder_level``, ``vgcure_all``, ``NR_fc/macro_f1`` and so on.

        Shares are fractions. A score on a subset has a name such as ``ladder_level_on_quick``. With several runs, each
        name starts with its run's, as in ``before/ladder_level``.
        """
        values: dict[str, float] = {}
        for run in self._runs:
            named = {"read_as_prose": run.prose_share}
            for column in (column for column in self._board.criteria if run in column.estimates):
                name = run.named_with_subset(column.key.lower().replace(" ", "_"), column.configs[run])
                named[name] = column.estimates[run].value
            for one in all_scores([run]):
                name = run.named_with_subset(one.task, run.groups.get(one.task, [one.task]))
                named[name if one.metric == PRIMARY else f"{name}/{one.metric}"] = one.value
            counts = row_counts(run)
            named |= {loss.name: counts[loss.name] / counts["scored"] for loss in LOSSES}
            prefix = f"{run.name}/" if len(self._runs) > 1 else ""
            values |= {prefix + name: float(value) for name, value in named.items()}
        return values

    @cached_property
    def rows(self) -> "pd.DataFrame":
        """A line for each reply: the run, the row's columns, the reply, what it was read as, its score and why."""
        from .report import frames  # pandas is slow to import

        return frames.rows(self._runs)

    def save_rows(self, out: str | Path) -> None:
        """Write ``rows`` as CSV or Parquet, by the ending of ``out``."""
        from .report import frames

        frames.save_rows(self.rows, Path(out))

    def summary(self, by: str | Iterable[str] | None = None) -> "pd.DataFrame":
        """A line for each run, kind of row, task or group, and metric: its value, interval and number of replies."""
        from .report import frames

        return frames.summary(self._runs, split_columns(by or ()))

    def leaderboard(self) -> Table:
        return leaderboard(self._board)

    def caveats(self) -> list[str]:
        """What a reader of any table must be told: the warnings, and which runs are partial, trials or on a subset."""
        return [*self.leaderboard().warnings, *self._board.row_notes(), *file_notes(self._runs)]

    def tables(self, by: str | Iterable[str] | None = None, names: str | Iterable[str] | None = None) -> list[Table]:
        """Every table, the leaderboard first, or those that are named as for ``--tables``."""
        found = tables_by(self._board, split_columns(by)) if by else all_tables(self._board)
        return named(found, names) if names else found

    def text(
        self, form: str = "markdown", by: str | Iterable[str] | None = None, tables: str | Iterable[str] | None = None
    ) -> str:
        """The tables as ``markdown``, ``latex`` or ``csv``."""
        if form not in WRITERS:
            raise VGCureError(f"Unknown format {form!r}; choose from {', '.join(WRITERS)}.")
        return WRITERS[form](self.tables(by, tables))

    def eval_results(self, hub_id: str | None = None) -> str:
        """One run as YAML for the ``.eval_results`` folder on the Hub. ``hub_id`` is the benchmark's dataset there."""
        from .report.hub import eval_results

        return eval_results(self._runs, hub_id)

    def json(self, by: str | Iterable[str] | None = None) -> dict[str, object]:
        """What ``vgcure score --json`` prints."""
        parts = {"by": as_json.sliced(self._runs, split_columns(by))} if by else {}
        return as_json.as_json(self._board) | parts

    def cards(self, ids: Collection[str]) -> list[tuple[str, "Card"]]:
        """Each run's name with each of its replies to these rows, the picture marked."""
        from .report.cards import cards_of

        if absent := [name for name in ids if not any(name in run.ids for run in self._runs)]:
            raise VGCureError(f"No run has a reply to {absent[0]}; `vgcure score --rows FILE.csv` lists the ids.")
        found = []
        for run in self._runs:
            items = [item for item in run.items() if item.row["id"] in ids]
            found += [(run.name, card) for card in cards_of(run, items)]
        return found

    def report(
        self, out: str | Path = "report.html", pdf: str | Path | None = None, failures: int = FEW_FAILURES
    ) -> Path:
        """Write the page that ``vgcure report`` does, and give its path.

        Each figure is also saved in the folder ``pdf``, if it is given. Each run shows up to ``failures`` cards.
        """
        from .report.page import write_report  # matplotlib is slow to import

        check_page_name(Path(out))
        write_report(self._board, Path(out), Path(pdf) if pdf else None, failures)
        return Path(out)
