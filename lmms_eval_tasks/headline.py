"""The warning under lmms-eval's table for a run that lost too many replies."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

from vgcure_dataset.analysis.losses import loss_warning
from vgcure_dataset.core.metric import LOSSES

from .task_files import CONFIG_KEY


def warning_for(results: Mapping[str, Any]) -> str | None:
    """The warning for those of a run's tasks that are ours."""
    ours = [task for task, config in results.get("configs", {}).items() if CONFIG_KEY in (config.get("metadata") or ())]
    sizes = {task: results["n-samples"][task]["effective"] for task in ours}

    def share(loss: str) -> float:
        lost = sum(size * results["results"][task].get(f"{loss},none", 0) for task, size in sizes.items())
        return lost / max(1, sum(sizes.values()))

    return loss_warning({loss.name: share(loss.name) for loss in LOSSES})


def with_warning(make_table: Callable[..., str]) -> Callable[..., str]:
    """lmms-eval's ``make_table``, with the warning under the last table that it prints."""

    @wraps(make_table)
    def table(result_dict: Mapping[str, Any], column: str = "results", sort_results: bool = False) -> str:
        text = make_table(result_dict, column, sort_results)
        is_last = column == "groups" or "groups" not in result_dict
        warning = warning_for(result_dict) if is_last else None
        return f"{text}\nWarning: {warning}\n" if warning else text

    return table
