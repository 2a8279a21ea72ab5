"""VKG-QA's tables: one for each category, and their means."""

from ...core.estimate import Estimate, mean_of
from ...core.views import MeansTable, Scores, TaskFilter, TaskTable, every_task
from .tasks import CATEGORIES, PAIRED


def _in(category: str) -> TaskFilter:
    return lambda task: task.category == category


def _paired(run: Scores, variant: str) -> Estimate | None:
    """The mean of the paired tasks under one of their two wordings."""
    each = (run.estimate(f"vkgqa_{code}", where=lambda row: row["variant"] == variant) for code in PAIRED)
    found = [estimate for estimate in each if estimate]
    return mean_of(found) if found else None


def _overall(run: Scores) -> dict[str, Estimate]:
    """The authors' scorer takes the mean over rows."""
    means = {
        "mean over tasks": run.mean("vkgqa", every_task),
        "mean over rows": run.mean_over_rows("vkgqa", every_task),
    }
    return {name: mean for name, mean in means.items() if mean}


def summary(run: Scores) -> dict[str, object]:
    return {
        name.replace(" ", "_"): {"value": mean.value, "interval": mean.interval} for name, mean in _overall(run).items()
    }


def _means(run: Scores) -> dict[str, Estimate]:
    columns = {category: mean for category in CATEGORIES if (mean := run.mean("vkgqa", _in(category)))}
    columns |= _overall(run)
    terms, plain = _paired(run, "terms"), _paired(run, "plain")
    if terms and plain:
        columns |= {"with graph terms": terms, "without": plain, "without minus with": plain - terms}
    return columns


TABLES: list[TaskTable | MeansTable] = [
    *(TaskTable(f"VKG-QA: {category}", _in(category)) for category in CATEGORIES),
    MeansTable(
        "VKG-QA: mean accuracy by category, overall, and of the paired tasks with and without graph terms",
        _means,
        name="vkg-qa-means",
    ),
]
