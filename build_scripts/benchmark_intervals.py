"""How often the 95% intervals cover the truth, how often equal models are told apart, and how wide the intervals are.

Simulated models answer simulated test sets, and the package's own metrics and estimates score them. No dataset is
needed. An answer is right when a standard normal difficulty is under the model's threshold, so every true score is
known exactly. The difficulty is the sum of the graph's, the model's own with that graph, and the answer's.

    python build_scripts/benchmark_intervals.py                  # everything; exits 1 if a target is missed
    python build_scripts/benchmark_intervals.py level --csv level.csv

The study ``level`` asks four questions about each of the ladder's pictures, and ``quick`` asks one.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from vgcure_dataset import Estimate, Metric, Score
from vgcure_dataset.core import registry
from vgcure_dataset.core.estimate import jackknife, mean_of
from vgcure_dataset.core.support.seeds import seeded

Floats = NDArray[np.float64]
Figures = dict[str, list[Estimate]]  # a task's score is a sample of the figure "task", and so on

LEAST_COVERAGE = 0.92
MOST_FALSE_ALARMS = 0.08
GAIN = 0.25  # of the better model's thresholds: 10 points on a score of 50


class Clustering(NamedTuple):
    """The shares of the variance of an answer's difficulty that are the graph's, and the model's with that graph."""

    graph: float
    model_by_graph: float


CLUSTERINGS = {"mild": Clustering(0.1, 0.05), "strong": Clustering(0.3, 0.4)}


@dataclass(frozen=True)
class SimulatedTask:
    """A task's rows. Each has a graph, a chance of being right, a gold label and a variant."""

    metric: Metric
    graphs: NDArray[np.int64]
    chances: Floats
    golds: Sequence[bool]
    variants: Sequence[str]
    items: int = 1  # that a row's score is the mean of: over 1 for partial credit, as a list gets

    @cached_property
    def _terms(self) -> Floats:
        """Each row's terms if it is wrong, and if it is right."""
        return np.array(
            [
                [
                    self.metric.terms(Score(float(right), gold == right, gold=gold), {"variant": variant})
                    for gold, variant in zip(self.golds, self.variants, strict=True)
                ]
                for right in (False, True)
            ],
            float,
        )

    def _estimate(self, scores: Floats) -> Estimate:
        wrong, right = self._terms
        estimate = jackknife(self.metric, wrong + scores[:, None] * (right - wrong), self.graphs)
        assert estimate, "every simulated task has the rows that its metric needs"
        return estimate

    def truth(self, gain: float) -> Estimate:
        """The metric of the expected terms."""
        return self._estimate(ndtr(ndtri(self.chances) + gain))

    def answered(self, gain: float, of_graphs: Floats, noise: float, rng: np.random.Generator) -> Estimate:
        difficulties = of_graphs[self.graphs] + noise * rng.standard_normal((self.items, len(self.graphs)))
        return self._estimate((difficulties < ndtri(self.chances) + gain).mean(0))


class SimulatedPairs(SimulatedTask):
    """Twins. The true claim is always right, so that the false claim's chance is the whole pair's."""

    def _estimate(self, scores: Floats) -> Estimate:
        return super()._estimate(np.where(self.golds, 1, scores))


class Case(NamedTuple):
    size: int  # graphs in a task, or in a rung
    model: str
    tasks: Sequence[SimulatedTask]
    figures: Callable[[list[Estimate]], Figures]


def _metric(config: str, name: str = "") -> Metric:
    return next(metric for metric in registry.tasks()[config].metrics_under() if name in ("", metric.name))


# Accuracy on each rung. The first four are what models look like; the others are hard for an interval.
PROFILES = {
    "weak": (0.8, 0.45, 0.15, 0.03, 0, 0, 0, 0),
    "middling": (1, 0.97, 0.85, 0.55, 0.2, 0.05, 0.01, 0),
    "strong": (1, 1, 1, 0.98, 0.9, 0.65, 0.3, 0.05),
    "gradual": (0.95, 0.85, 0.7, 0.55, 0.4, 0.3, 0.2, 0.1),
    "one rung": (0.9, 0, 0, 0, 0, 0, 0, 0),
    "cliff": (1, 1, 1, 0.5, 0, 0, 0, 0),
    "worn cliff": (0.97, 0.97, 0.97, 0.97, 0, 0, 0, 0),
    **{f"flat {chance}": (chance,) * 8 for chance in (0, 0.01, 0.5, 0.95, 0.997, 1)},
}
SCORES = (0, 0.02, 0.5, 0.9, 0.98, 0.997, 1)


def ladder(pictures: int, profile: str, questions: int = 4) -> Case:
    graphs = np.arange(8 * pictures).repeat(questions)
    rungs = graphs % 8
    chances, variants = np.array(PROFILES[profile], float)[rungs], [f"rung_{rung + 1}" for rung in rungs]
    task = SimulatedTask(_metric("ladder_neighbors", "level"), graphs, chances, [True] * len(graphs), variants)
    return Case(pictures, profile, [task], lambda estimates: {"level": estimates})


def twins(pairs: int, scores: Sequence[float]) -> Case:
    """Three tasks, each with graphs of its own."""
    metric, graphs = _metric("twins_lines"), np.arange(pairs).repeat(2)
    tasks = [
        SimulatedPairs(metric, graphs + i * pairs, np.full(2 * pairs, score), [True, False] * pairs, [""] * 2 * pairs)
        for i, score in enumerate(scores)
    ]
    return Case(pairs, " ".join(map(str, scores)), tasks, lambda each: {"task": each, "mean": [mean_of(each)]})


def mini(graphs: int, score: float) -> Case:
    """VGCure's tasks on shared graphs. Tasks differ in difficulty, and some cannot be asked of every graph."""
    configs = [config for config, task in registry.tasks().items() if task.suite == "vgcure"]
    tasks = []
    for i, config in enumerate(configs):
        asked = np.array([graph for graph in range(graphs) if i % 3 or graph % 6 != 5])
        metric, is_claim = _metric(config), config.endswith("_fc")
        golds = [True, False] * len(asked) if is_claim else [True] * len(asked)
        leaning = np.where(golds, 0.2, -0.2) * is_claim  # towards True
        chances = ndtr(ndtri(score) + 0.3 * (i % 5 - 2) + leaning)
        items = 1 if metric.name in ("accuracy", "macro_f1") else 2
        tasks.append(SimulatedTask(metric, asked.repeat(1 + is_claim), chances, golds, [""] * len(golds), items))

    def figures(each: list[Estimate]) -> Figures:
        claims = [one for one, config in zip(each, configs, strict=True) if config.endswith("_fc")]
        questions = [one for one, config in zip(each, configs, strict=True) if config.endswith("_qa")]
        lists = [one for one, task in zip(each, tasks, strict=True) if task.items > 1]
        samples = {"count task": questions[:1], "list task": lists[:1], "claim task": claims[:1]}
        return samples | {"questions": [mean_of(questions)], "claims": [mean_of(claims)], "all": [mean_of(each)]}

    return Case(graphs, str(score), tasks, figures)


_PICTURES = (1, 2, 3, 5, 10, 25)
_TWINS = (*((score,) * 3 for score in SCORES), (0.97, 0.97, 0), (0.9, 0, 0), (1, 0.25, 0.6))
STUDIES: dict[str, Callable[[], Iterator[Case]]] = {
    "level": lambda: (ladder(size, profile) for size, profile in product(_PICTURES, PROFILES)),
    "quick": lambda: (ladder(size, profile, questions=1) for size, profile in product(_PICTURES, PROFILES)),
    "twins": lambda: (twins(size, scores) for size, scores in product((1, 2, 6, 10, 25, 250), _TWINS)),
    "mini": lambda: (mini(size, score) for size, score in product((2, 8, 64), SCORES)),
}


def _trial(case: Case, clustering: Clustering, rng: np.random.Generator) -> Iterator[Figures]:
    """A new test set, and the figures of two equal models and of a better one."""
    count = 1 + max(task.graphs.max() for task in case.tasks)
    shared = np.sqrt(clustering.graph) * rng.standard_normal(count)
    noise = np.sqrt(1 - sum(clustering))
    for gain in (0, 0, GAIN):
        of_graphs = shared + np.sqrt(clustering.model_by_graph) * rng.standard_normal(count)
        yield case.figures([task.answered(gain, of_graphs, noise, rng) for task in case.tasks])


def _covers(estimate: Estimate, truth: float) -> float:
    """NaN where there is no interval, so that a run which is too small counts neither for nor against."""
    return estimate.interval[0] - 1e-9 <= truth <= estimate.interval[1] + 1e-9 if estimate.interval else np.nan


def _outcomes(first: Estimate, equal: Estimate, better: Estimate, truth: float, gap: float) -> dict[str, float]:
    low, high = first.interval or (np.nan, np.nan)
    difference = better - first
    return {
        "coverage": (_covers(first, truth) + _covers(equal, truth)) / 2,
        "half width": (high - low) / 2,
        "false alarms": 1 - _covers(equal - first, 0),
        "power": 1 - _covers(difference, 0),
        "difference coverage": _covers(difference, gap),
    }


def simulate(case: Case, clustering: str, trials: int) -> pd.DataFrame:
    """A line for each of the case's figures, with the mean of each outcome."""
    rng = np.random.default_rng(seeded(case.size, case.model, clustering).getrandbits(64))
    usual, better = (case.figures([task.truth(gain) for task in case.tasks]) for gain in (0, GAIN))
    outcomes = defaultdict(list)
    for _ in range(trials):
        models = list(_trial(case, CLUSTERINGS[clustering], rng))
        for figure, truths in usual.items():
            for i, truth in enumerate(truths):
                first, equal, improved = (model[figure][i] for model in models)
                gap = better[figure][i].value - truth.value
                outcomes[figure, i].append(_outcomes(first, equal, improved, truth.value, gap))
    about = {"size": case.size, "model": case.model, "clustering": clustering}
    return pd.DataFrame(
        {"figure": figure, **about, "truth": usual[figure][i].value, **pd.DataFrame(each).mean()}
        for (figure, i), each in outcomes.items()
    )


def _print(study: str, results: pd.DataFrame) -> None:
    worst = {"coverage": "min", "false alarms": "max", "difference coverage": "min"}
    print(f"\n{study}: the worst of every true score and clustering, by size. A dash means that no interval is given.")
    print(results.groupby(["figure", "size"], sort=False).agg(worst).to_string(na_rep="-", float_format="%.3f"))
    print(f"\n{study}: at full size, half widths and the power to find the better model.")
    full = results[results["size"] == results["size"].max()]
    widths = full.pivot_table(["half width", "power"], ["figure", "model"], "clustering", sort=False)
    print(widths.to_string(float_format="%.3f"), flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("studies", nargs="*", metavar="STUDY", help=f"any of {', '.join(STUDIES)} (default: all)")
    parser.add_argument("--trials", type=int, default=1000, help="test sets for each case (default: 1000)")
    parser.add_argument("--csv", help="a file for every case's results")
    arguments = parser.parse_args()
    if unknown := set(arguments.studies) - set(STUDIES):
        parser.error(f"unknown study {unknown.pop()!r}; choose from {', '.join(STUDIES)}")
    found = {}
    for study in arguments.studies or STUDIES:
        cases = product(STUDIES[study](), CLUSTERINGS)
        found[study] = pd.concat(simulate(case, clustering, arguments.trials) for case, clustering in cases)
        _print(study, found[study])
    results = pd.concat(found, names=["study"]).droplevel(1)
    if arguments.csv:
        results.to_csv(arguments.csv)
    missed = results[(results["coverage"] < LEAST_COVERAGE) | (results["false alarms"] > MOST_FALSE_ALARMS)]
    print(f"\nTargets missed:\n{missed.to_string()}" if len(missed) else "\nEvery target is met.")
    return int(len(missed) > 0)


if __name__ == "__main__":
    sys.exit(main())
