"""A sentence or two on what a run can and cannot see, each of which follows from its numbers."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from ...core import Suite, Task, registry
from . import baseline_scores, measuring
from .scored_run import FEWEST_GRAPHS, ScoredRun
from .tidy import Measurement

MOST_LOST = 0.2  # of a run's replies to a suite, beyond which its scores say little about what it sees
MOST_SENTENCES = 2
WEAK = 0.9  # a score under which a task may be named as the weakest


def task_name(task: Task) -> str:
    """A task in words. Where a suite asks one thing both ways, that says which."""
    is_twice = sum(other.title == task.title for other in registry.suites()[task.suite].tasks) > 1
    return f"{task.title} ({'claims' if task.format == 'fc' else 'questions'})" if is_twice else task.title


def beats_guessing(one: Measurement, baselines: Sequence[Measurement]) -> bool:
    """Whether a score's whole interval lies above every baseline of its task."""
    floors = [other.value for other in baselines if (other.task, other.metric) == (one.task, one.metric)]
    return one.interval is not None and one.interval[0] > max(floors, default=0)


def _of_tasks(run: ScoredRun, suite: Suite) -> Iterator[str]:
    configs = [task.config for task in suite.tasks if task.config in run.tasks]
    scores = [one for one in measuring.primary(run, measuring.task_scores(run, configs)) if one.unit == "percent"]
    if not scores:
        return
    baselines = list(baseline_scores.task_baselines([run], configs))
    better = sum(beats_guessing(one, baselines) for one in scores)
    weakest = min(scores, key=lambda one: one.value)
    name = task_name(registry.tasks()[weakest.task]).lower()
    detail = f", and is weakest at {name}, with {weakest.value:.0%}" if better and weakest.value < WEAK else ""
    yield f"On {suite.title} it clearly beats guessing in {better} of {len(scores)} tasks{detail}."


def _of_suite(run: ScoredRun, suite: Suite) -> Iterable[str]:
    items = (item for task in suite.tasks if task.config in run.tasks for item in run.tasks[task.config].items)
    is_lost = [item.score.parsed is None for item in items if not item.score.failed]
    if (lost := sum(is_lost) / len(is_lost)) > MOST_LOST:
        return [f"On {suite.title} it gave no usable answer to {lost:.0%} of the rows, which hides what it can see."]
    return suite.findings(run) if suite.findings else _of_tasks(run, suite)


def findings(run: ScoredRun) -> list[str]:
    """Those of the suites that word their own come first."""
    if run.is_trial:
        return ["It was run on too few graphs to say what it can see."]
    if not run.saw_picture_only:
        given = "the graph as text" if run.condition.shows_text else "no picture"
        return [f"It was given {given}, so this run does not show what it can see."]
    suites = [suite for suite in registry.suites().values() if run.graph_counts[suite.name] >= FEWEST_GRAPHS]
    suites.sort(key=lambda suite: not suite.findings)
    return list(islice((sentence for suite in suites for sentence in _of_suite(run, suite)), MOST_SENTENCES))
