"""Runs ranked by one headline score, with the others beside it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from .. import registry
from ..core import Metric, Suite
from ..core.estimate import Estimate, mean_of
from ..core.views import Headline
from . import blind
from .comparisons import difference
from .scored import ScoredRun
from .table import LIKE_THE_BEST, Cell, Column, Line, Table, baseline_line, cell_of, kind_of

TITLE = "Leaderboard"
FEWEST_GRAPHS = 6  # on fewer, even winning every graph has a chance of over 5%


@dataclass(frozen=True)
class Measure:
    """A column, and the tasks that it is the mean of in each run that has them all."""

    column: Column
    configs: Mapping[ScoredRun, Sequence[str]]
    metric: Metric | None = None
    ranks: bool = True

    @cached_property
    def estimates(self) -> dict[ScoredRun, Estimate]:
        return {run: mean for run, configs in self.configs.items() if (mean := run.mean_of(configs, self.metric))}

    @cached_property
    def scale(self) -> Metric:
        """A metric that says how its values are read."""
        run = next(iter(self.estimates))
        return self.metric or run.tasks[self.configs[run][0]].metrics[0]

    def shortfall(self, run: ScoredRun) -> float:
        """What sorts the best run first, and one that has no score last."""
        if run not in self.estimates:
            return float("inf")
        return round(self.estimates[run].value * (-1 if self.scale.higher_is_better else 1), 9)


class Standing(NamedTuple):
    run: ScoredRun
    rank: int | None  # None if the run lacks the score that the others are ranked by
    like_the_best: bool | None  # None for the best itself, and where there is no paired test


def _measure(suite: Suite, headline: Headline, runs: Sequence[ScoredRun]) -> Measure:
    column = Column(suite.title, headline.label, f"{suite.title} {headline.label.lower()}")
    configs = {run: run.covered(suite.name, headline.picks) for run in runs}
    return Measure(column, configs, headline.metric, headline.ranks)


def _stand_ins(runs: Sequence[ScoredRun]) -> Iterator[Measure]:
    """What may rank runs that share no headline score: a whole group, or else the tasks that they all have."""
    shared = [config for config in runs[0].tasks if all(config in run.tasks for run in runs)]
    for group in sorted(runs[0].groups, key=lambda group: -len(runs[0].groups[group])):
        yield Measure(Column("", group, group), {run: run.groups.get(group, ()) for run in runs})
    label = shared[0] if len(shared) == 1 else f"Mean of {len(shared)} tasks"
    yield Measure(Column("", label, label), dict.fromkeys(runs, shared))


class Leaderboard:
    def __init__(self, runs: Sequence[ScoredRun]) -> None:
        self.runs = runs
        every = [_measure(suite, one, runs) for suite in registry.suites().values() for one in suite.headlines]
        headlines = [measure for measure in every if measure.estimates]
        candidates = [measure for measure in (*headlines, *_stand_ins(runs)) if measure.ranks and measure.estimates]
        self.ranked_by = max(candidates, key=lambda measure: len(measure.estimates), default=None)
        is_extra = self.ranked_by and all(self.ranked_by is not measure for measure in headlines)
        self.measures = [self.ranked_by, *headlines] if self.ranked_by and is_extra else headlines

    def _like(self, best: ScoredRun, run: ScoredRun, by: Measure) -> bool | None:
        """Whether the interval of the difference, on the rows that both have, takes in zero."""
        if run is best:
            return None
        gaps = [gap for config in by.configs[run] if (gap := difference(best, run, config, by.metric))]
        if not gaps:
            return None
        gap = mean_of(gaps)
        return gap.graphs < FEWEST_GRAPHS or not gap.interval or gap.interval[0] <= 0 <= gap.interval[1]

    @cached_property
    def standings(self) -> list[Standing]:
        by = self.ranked_by
        if not by:
            return [Standing(run, None, None) for run in self.runs]
        order = sorted(self.runs, key=lambda run: [measure.shortfall(run) for measure in (by, *self.measures)])
        shortfalls = list(map(by.shortfall, order))
        return [
            Standing(run, 1 + shortfalls.index(by.shortfall(run)), self._like(order[0], run, by))
            if run in by.estimates
            else Standing(run, None, None)
            for run in order
        ]

    def _baselines(self, name: str) -> list[float | None]:
        return [
            blind.of_mean(
                name, self.runs, (c for run in measure.estimates for c in measure.configs[run]), measure.metric
            )
            for measure in self.measures
        ]

    def _notes(self) -> Iterator[str]:
        by = self.ranked_by
        if not by:
            yield "These runs share no task, so they are not ranked."
        elif len(self.runs) > 1:
            yield f"Ranked by {by.column.key}."
        if any(standing.like_the_best for standing in self.standings):
            yield f"{LIKE_THE_BEST} A paired test on the rows that both have cannot tell this run from the best."
        small_suite = next((suite.title for suite in registry.suites().values() if suite.mini), "")
        if small := [run.name for run in self.runs if run.run.mini]:
            whose = "" if len(small) == len(self.runs) else f" of {', '.join(small)}"
            yield f"The {small_suite} scores{whose} are on mini."
        for run in self.runs:
            if missing := sum(run.run.missing.values()):
                yield f"{run.name} is partial: it lacks {missing:,} of its tasks' rows."

    def _warnings(self) -> Iterator[str]:
        by = self.ranked_by
        if not by:
            return
        best, *others = (standing.run for standing in self.standings if standing.rank)

        def asked(run: ScoredRun) -> set[str]:
            return {name for config in by.configs[run] for name in run.tasks[config].ids}

        usual = asked(best) if others else set()
        if unlike := [run.name for run in others if asked(run) != usual]:
            yield (
                f"Warning: {', '.join(unlike)} did not answer the same rows as {best.name}, so the rank is rough; "
                "go by the paired differences, or run them all on one set."
            )

    def table(self) -> Table:
        kinds = [kind_of(measure.scale) for measure in self.measures]
        lines = []
        for run, rank, like_the_best in self.standings:
            cells = [cell_of(one.estimates.get(run), kind) for one, kind in zip(self.measures, kinds, strict=True)]
            rows = Cell(len(run.run.rows) - run.skipped, None, "count")
            lines.append(Line(run.name, [*cells, rows], "run", rank, bool(like_the_best)))
        lines += [baseline_line(name, [*self._baselines(name), None], [*kinds, "count"]) for name in blind.BASELINES]
        columns = [*(measure.column for measure in self.measures), Column("", "Rows", "rows")]
        return Table(TITLE, columns, lines, list(self._notes()), list(self._warnings()))

    def as_json(self) -> dict[str, object]:
        def scores(run: ScoredRun) -> dict[str, object]:
            found = {one.column.key: one.estimates[run] for one in self.measures if run in one.estimates}
            return {key: {"value": estimate.value, "interval": estimate.interval} for key, estimate in found.items()}

        return {
            "ranked_by": self.ranked_by and self.ranked_by.column.key,
            "runs": [
                {"name": run.name, "rank": rank, "like_the_best": like_the_best, "scores": scores(run)}
                for run, rank, like_the_best in self.standings
            ],
            "warnings": list(self._warnings()),
        }
