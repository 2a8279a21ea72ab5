"""Runs ranked by one headline score, with the others beside it. Each suite declares its own ``headlines``."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from ...core import Metric, registry
from ...core.estimate import Estimate, mean_of
from ...core.support.errors import VGCureError, counted
from .baseline_scores import mean_baselines
from .comparable import unranked
from .comparisons import SIGNIFICANCE, Difference, difference, holm, letters
from .scored_run import ScoredRun
from .tidy import PRIMARY, Measurement, unit_of

ROWS = "rows"  # the column that counts each run's rows
STRICT, PROSE = "strict score", "read as prose"
MOST_PAIRS_NAMED = 2


@dataclass(frozen=True)
class Criterion:
    """A column of the leaderboard, and the configs that it is the mean of in each run that has them all."""

    suite: str  # its title; empty for a column that no suite declares
    label: str
    configs: Mapping[ScoredRun, Sequence[str]]
    metric: Metric | None = None
    ranks: bool = True
    preferred: bool = False

    @property
    def key(self) -> str:
        return f"{self.suite} {self.label.lower()}" if self.suite else self.label

    @cached_property
    def estimates(self) -> dict[ScoredRun, Estimate]:
        return {run: mean for run, configs in self.configs.items() if (mean := run.mean_of(configs, self.metric))}

    @cached_property
    def unranked(self) -> dict[ScoredRun, str]:
        """The runs that it cannot rank, each with the reason."""
        reasons = unranked({run: self.configs[run] for run in self.estimates}, list(self.configs))
        return {
            run: reasons.get(run, "lacks that score")
            for run in self.configs
            if run in reasons or run not in self.estimates
        }

    @property
    def rankable(self) -> list[ScoredRun]:
        return [run for run in self.estimates if run not in self.unranked]

    @property
    def unit(self) -> str:
        top = next(iter(self.estimates.values())).top
        return "%" if self.scale.fraction else f"of {top:g}" if top else ""

    @cached_property
    def scale(self) -> Metric:
        """A metric that says how its values are read."""
        run = next(iter(self.estimates))
        return self.metric or run.tasks[self.configs[run][0]].metrics[0]

    def sort_key(self, run: ScoredRun) -> float:
        """It puts the best run first, and one that has no score last."""
        if run not in self.estimates:
            return float("inf")
        return round(self.estimates[run].value * (-1 if self.scale.higher_is_better else 1), 9)


class PairTest(NamedTuple):
    """Whether two runs differ in the score that they are ranked by."""

    higher: ScoredRun
    lower: ScoredRun
    gap: Difference  # the lower minus the higher
    p_value: float | None  # after Holm's correction; None if the runs are too small to test

    @property
    def tells_apart(self) -> bool:
        return self.p_value is not None and self.p_value < SIGNIFICANCE


class Standing(NamedTuple):
    run: ScoredRun
    rank: int | None = None  # None if the run cannot be compared with the others
    letters: str = ""  # runs that share one cannot be told apart
    like_the_best: bool | None = None  # None for the best itself, and for a run with no rank


def _headlines(runs: Sequence[ScoredRun]) -> Iterator[Criterion]:
    for suite in registry.suites().values():
        for headline in suite.headlines:
            configs = {run: run.covered(suite.picked(headline.picks)) for run in runs}
            yield Criterion(suite.title, headline.label, configs, headline.metric, headline.ranks, headline.preferred)


def _stand_ins(runs: Sequence[ScoredRun], headlines: Sequence[Criterion]) -> Iterator[Criterion]:
    """What may rank runs that share no headline score: a whole group, or else the tasks that some of them have.

    Larger ones come first. If a headline is of just those tasks, it stands for them, so that no score has two columns.
    """
    sizes = {group: len(configs) for run in runs for group, configs in run.groups.items()}
    for group in sorted(sizes, key=lambda group: -sizes[group]):
        yield Criterion("", group, {run: run.groups.get(group, ()) for run in runs})
    pairs = combinations(runs, 2) if len(runs) > 1 else [(run, run) for run in runs]
    shares = {tuple(config for config in one.tasks if config in other.tasks) for one, other in pairs}
    for shared in sorted(filter(None, shares), key=lambda shared: (-len(shared), shared)):
        configs = {run: shared if run.tasks.keys() >= set(shared) else () for run in runs}
        yield from (one for one in headlines if all(tuple(one.configs[run]) == configs[run] for run in runs))
        yield Criterion("", shared[0] if len(shared) == 1 else f"Mean of {len(shared)} tasks", configs)


def _named(name: str, runs: Sequence[ScoredRun], headlines: Sequence[Criterion]) -> Criterion:
    """The headline, group or config that a user named, in any letter case. A headline's suite may be left out."""

    def words(text: str) -> list[str]:
        return re.findall(r"[^\W_]+", text.lower())

    choices = list(headlines)
    for group in dict.fromkeys(group for run in runs for group in run.groups):
        choices.append(Criterion("", group, {run: run.groups.get(group, ()) for run in runs}))
    for config in dict.fromkeys(config for run in runs for config in run.tasks):
        choices.append(Criterion("", config, {run: [config] for run in runs}))
    choices = [one for one in choices if one.estimates]
    found = [one for one in choices if words(one.key) == words(name)][:1]
    found = found or [one for one in choices if words(one.label) == words(name)]
    if len(found) != 1:
        columns = "".join(f"{'-'.join(words(one.key))}, " for one in headlines)
        raise VGCureError(f"--rank-by {name!r} names no single score of these runs; give {columns}a group or a task.")
    return found[0]


def _default_ranking(runs: Sequence[ScoredRun], headlines: Sequence[Criterion]) -> Criterion | None:
    """A score that can rank at least two runs, so that a run which lacks it changes nothing for the others.

    Of the suites' first such headlines, that is a preferred one, or else the one that ranks the most runs.
    """
    for fewest in (2, 1):
        firsts = {one.suite: one for one in reversed(headlines) if one.ranks and len(one.rankable) >= fewest}
        if firsts:
            return max(reversed(firsts.values()), key=lambda one: (one.preferred, len(one.rankable)))
        if stand_in := next((one for one in _stand_ins(runs, headlines) if len(one.rankable) >= fewest), None):
            return stand_in
    return None


def _run_named(name: str, runs: Sequence[ScoredRun]) -> ScoredRun:
    if found := next((run for run in runs if run.name == name), None):
        return found
    raise VGCureError(f"--against {name!r} is no run's name; choose from {', '.join(run.name for run in runs)}.")


def _gap(first: ScoredRun, other: ScoredRun, by: Criterion) -> Difference:
    gaps = [gap for config in by.configs[other] if (gap := difference(first, other, config, by.metric))]
    if not gaps:
        return Difference(by.estimates[other] - by.estimates[first].on_other_graphs(), paired=False)
    return Difference(mean_of([gap.estimate for gap in gaps]), all(gap.paired for gap in gaps))


class Leaderboard:
    def __init__(self, runs: Sequence[ScoredRun], rank_by: str | None = None, against: str | None = None) -> None:
        self.runs = runs
        headlines = [criterion for criterion in _headlines(runs) if criterion.estimates]
        self.ranked_by = _named(rank_by, runs, headlines) if rank_by else _default_ranking(runs, headlines)
        self.criteria = [self.ranked_by, *headlines] if self.ranked_by and not self.ranked_by.suite else headlines
        self.against = _run_named(against, runs) if against else None

    @cached_property
    def _ranked(self) -> list[ScoredRun]:
        """The runs that can be compared in the score that they are ranked by, the best first."""
        by = self.ranked_by
        return sorted(by.rankable, key=lambda run: [one.sort_key(run) for one in (by, *self.criteria)]) if by else []

    @property
    def reference(self) -> ScoredRun:
        """The run that the others' differences are from."""
        return self.against or self.standings[0].run

    @cached_property
    def tests(self) -> list[PairTest]:
        """A test of every pair of ranked runs."""
        by = self.ranked_by
        gaps = {pair: _gap(*pair, by) for pair in combinations(self._ranked, 2)} if by else {}
        p_values = {pair: gap.estimate.p_value for pair, gap in gaps.items() if gap.estimate.p_value is not None}
        adjusted = dict(zip(p_values, holm(list(p_values.values())), strict=True))
        return [PairTest(*pair, gap, adjusted.get(pair)) for pair, gap in gaps.items()]

    @cached_property
    def standings(self) -> list[Standing]:
        ranked = self._ranked
        alike = {(ranked.index(test.higher), ranked.index(test.lower)) for test in self.tests if not test.tells_apart}
        keys = list(map(self.ranked_by.sort_key, ranked)) if self.ranked_by else []
        found = [
            Standing(run, 1 + keys.index(keys[place]), own, (0, place) in alike if place else None)
            for place, (run, own) in enumerate(zip(ranked, letters(len(ranked), alike), strict=True))
        ]
        return found + [Standing(run) for run in self.runs if run not in ranked]

    def scores(self, run: ScoredRun) -> Iterator[Measurement]:
        for criterion in (criterion for criterion in self.criteria if run in criterion.estimates):
            yield Measurement.of(run.name, criterion.key, PRIMARY, criterion.estimates[run], unit_of(criterion.scale))

    def strict_scores(self, run: ScoredRun) -> dict[str, Estimate]:
        """A run's columns without the rules that read prose."""
        each = {
            one.key: run.strict.mean_of(one.configs[run], one.metric) for one in self.criteria if run in one.estimates
        }
        return {key: estimate for key, estimate in each.items() if estimate}

    def baselines(self) -> Iterator[Measurement]:
        for criterion in self.criteria:
            runs = criterion.rankable or list(criterion.estimates)
            configs = (config for run in runs for config in criterion.configs[run])
            yield from mean_baselines(runs, criterion.key, configs, criterion.metric)

    def measurements(self) -> Iterator[Measurement]:
        """The runs' scores and numbers of rows, the best run first, and then the baselines."""
        for run, *_ in self.standings:
            yield from self.scores(run)
            yield Measurement(run.name, ROWS, PRIMARY, run.row_count, "count")
            if (by := self.ranked_by) and (strict := self.strict_scores(run).get(by.key)):
                yield Measurement(run.name, STRICT, PRIMARY, strict.value, unit_of(by.scale))
            yield Measurement(run.name, PROSE, PRIMARY, run.prose_share)
        yield from self.baselines()

    def rank_notes(self) -> Iterator[str]:
        by = self.ranked_by
        if len(self.runs) > 1:
            yield f"Ranked by {by.key}." if by else "These runs share no task, so they are not ranked."
        for run, reason in by.unranked.items() if by else ():
            yield f"{run.name} has no rank, as it {reason}."

    def test_notes(self) -> Iterator[str]:
        """How to read the letters, and which pairs were tested otherwise, or not at all."""
        if not self.tests:
            return
        yield "Runs that share a letter cannot be told apart (95% confidence, Holm's correction)."
        unusual = defaultdict(list)
        for test in self.tests:
            if reason := test.gap.estimate.why_no_interval:
                unusual[f"could not be tested, because {reason}"].append(test)
            elif not test.gap.paired:
                unusual["had an unpaired test, as they answered different rows"].append(test)
        for what, tests in unusual.items():
            pairs = "; ".join(f"{test.higher.name} and {test.lower.name}" for test in tests)
            yield f"{pairs if len(tests) <= MOST_PAIRS_NAMED else f'{len(tests)} pairs of runs'} {what}."

    def subset_notes(self, title: str = "") -> Iterator[str]:
        """Which scores are on a subset, and what that is. For a table of one suite, give the ``title`` of the table."""
        named = [suite.title for suite in registry.suites().values() if title.startswith(suite.title)]
        for subset, tasks in registry.subsets().items():
            suites = dict.fromkeys(registry.suites()[task.suite].title for task in tasks)
            runs = [run for run in self.runs if subset in run.subsets]
            if runs and (not named or suites.keys() & named):
                whose = "" if len(runs) == len(self.runs) else f" of {', '.join(run.name for run in runs)}"
                rows = max(sum(run.subsets[subset].values()) for run in runs)
                yield f"The {' and '.join(suites)} scores{whose} are on {subset}, a fixed sample of {rows:,} rows."

    def row_notes(self) -> Iterator[str]:
        """Which runs are trials, could zoom, or are of fewer than all of their tasks' rows."""
        yield from self.subset_notes()
        for run in self.runs:
            if run.is_trial:
                graphs = "one graph" if (count := run.graph_counts.total()) == 1 else f"{count} graphs"
                yield f"{run.name} is only a trial, on {graphs}: too few for a score to publish."
            if most := run.condition.zoom:
                yield f"{run.name} used {run.mean_crops:.1f} crops a question on average, of the {most} it was allowed."
            if failed := sum(int(scores.failed.sum()) for scores in run.tasks.values()):
                yield f"{run.name} had {counted(failed, 'failed request')}; its intervals allow for any answers there."
            if missing := sum(run.missing.values()):
                yield f"{run.name} is partial: it lacks {missing:,} of its tasks' rows."

    def warnings(self) -> Iterator[str]:
        for criterion in self.criteria:
            if len({tuple(criterion.configs[run]) for run in criterion.estimates}) > 1:
                each = ", ".join(f"{len(criterion.configs[run])} for {run.name}" for run in criterion.estimates)
                yield f"Warning: {criterion.key} is a mean of different tasks ({each}); compare them task by task."
        by = self.ranked_by
        if not by:
            return

        def asked(run: ScoredRun) -> set[str]:
            return {name for config in by.configs[run] for name in run.tasks[config].ids}

        with_best = [test for test in self.tests if test.higher is self._ranked[0] and test.gap.paired]
        if unlike := [test.lower.name for test in with_best if asked(test.lower) != asked(test.higher)]:
            yield (
                f"Warning: {', '.join(unlike)} did not answer the same rows as {self._ranked[0].name}, so the rank is "
                "rough; go by the paired differences, or run them all on one set."
            )
