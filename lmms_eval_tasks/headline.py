"""What stands under lmms-eval's table: any level with its interval, and a warning if too many replies were lost."""

from collections.abc import Iterator, Mapping
from typing import Any

from vgcure_dataset import Task
from vgcure_dataset.core import registry
from vgcure_dataset.core.estimate import TOO_FEW_GRAPHS
from vgcure_dataset.evaluation.protocol import LOG_KEY

from .task_files import CONFIG_KEY, INTERVAL_ENDS

Results = Mapping[str, Any]


def _our_tasks(results: Results) -> dict[str, Task]:
    metadata = {name: config.get("metadata") or {} for name, config in results.get("configs", {}).items()}
    return {name: registry.tasks()[entry[CONFIG_KEY]] for name, entry in metadata.items() if CONFIG_KEY in entry}


def _levels(results: Results) -> Iterator[str]:
    for name, task in _our_tasks(results).items():
        for metric in (metric for metric in task.metrics_under() if metric.top):
            value, low, high = (results["results"][name].get(f"{key},none") for key in (metric.name, *INTERVAL_ENDS))
            title = f"{registry.suites()[task.suite].title} {metric.name}"
            if value is None:
                yield f"{title}: none, as the run lacks some of its rows; raise --limit."
            elif low is None:
                yield f"{title}: {value:.2f} of {metric.top:g} (no interval, because {TOO_FEW_GRAPHS})"
            else:
                yield f"{title}: {value:.2f} of {metric.top:g} (95% interval {low:.2f} to {high:.2f})"
            for baseline, guess in results.get(LOG_KEY, {}).get("baselines", {}).get(name, {}).items():
                yield from [] if guess is None else [f"  The baseline {baseline!r} gets {guess:.2f}."]


def lines_under(results: Results) -> list[str]:
    return [*_levels(results), *results.get(LOG_KEY, {}).get("warnings", ())]
