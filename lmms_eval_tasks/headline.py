"""What stands under lmms-eval's table: any level with its interval, and a warning if too many replies were lost."""

from collections.abc import Callable, Iterator, Mapping
from functools import wraps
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


def with_headline(make_table: Callable[..., str]) -> Callable[..., str]:
    """lmms-eval's ``make_table``, with our lines under the last table that it prints."""

    @wraps(make_table)
    def table(result_dict: Results, column: str = "results", sort_results: bool = False) -> str:
        text = make_table(result_dict, column, sort_results)
        is_last = column == "groups" or "groups" not in result_dict
        lines = [*_levels(result_dict), *result_dict.get(LOG_KEY, {}).get("warnings", ())] if is_last else []
        return "\n".join([text, *lines, ""]) if lines else text

    return table
