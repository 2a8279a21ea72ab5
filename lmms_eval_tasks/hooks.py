"""What lmms-eval calls for each row, and to aggregate. The scoring itself is ``vgcure_dataset``'s."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from vgcure_dataset import Condition, Metric, Row, Score, Task
from vgcure_dataset.answers.scoring import as_if_right
from vgcure_dataset.core import registry
from vgcure_dataset.core.estimate import graph_keys, without_failures
from vgcure_dataset.core.metric import LOSSES
from vgcure_dataset.core.reply import Usage
from vgcure_dataset.evaluation.protocol import LOG_KEY, Origin, log_record

from .task_files import INTERVAL_ENDS

PRIMARY = "primary"

Item = dict[str, Any]  # what one row gives to one metric


def _reported(task: Task) -> dict[str, Metric]:
    own = task.metrics_under()
    ends = {end: metric for metric in own if metric.top for end in INTERVAL_ENDS}
    return {metric.name: metric for metric in (*own, *task.tallies, *LOSSES)} | ends | {PRIMARY: own[0]}


def doc_to_visual(condition: Condition, doc: Mapping[str, Any]) -> list[Any]:
    return [doc["image"].convert("RGB")] if condition.shows_picture else []


def _summed(metric: Metric, scores: Sequence[Score], row: Row) -> list[float]:
    return [sum(column) for column in zip(*(metric.terms(result, row) for result in scores), strict=True)]


def process_results(origin: Origin, doc: Row, scores: Sequence[Score], usages: Sequence[Usage]) -> dict[str, Item]:
    """A row's terms of each metric. Under --repeats it has several replies, which count equally.

    A request that failed counts only among the losses, and in an interval.
    """
    items: dict[str, Item] = {}
    task, arrived = registry.tasks()[origin.config], [result for result in scores if not result.failed]
    for name, metric in _reported(task).items():
        counted = scores if metric in (*LOSSES, *task.tallies) else arrived
        terms = _summed(metric, counted, doc)
        if not counted:
            if name in INTERVAL_ENDS:
                wrong, right = _summed(metric, scores, doc), _summed(metric, [as_if_right(doc)] * len(scores), doc)
                items[name] = {"terms": wrong, "if_right": right, "graph_id": doc["graph_id"]}
        elif not metric.is_mean:
            # With a "score" key, lmms-eval would print a mean's standard error beside it.
            items[name] = {"terms": terms, "graph_id": doc["graph_id"]}
        elif terms[1]:
            items[name] = {"score": terms[0] / terms[1], "graph_id": doc["graph_id"]}
            items[name] |= {"terms": terms} if len(scores) > 1 else {}
        elif metric.when_empty is not None:
            items[name] = {}
    # The samples log keeps no dataset columns, but it does keep a key that is not a metric.
    return items | {LOG_KEY: log_record(origin, doc, scores, usages)}


def _terms(item: Item) -> Sequence[float]:
    if "terms" in item:
        return item["terms"]
    return (item["score"], 1) if item else (0, 0)


def aggregate(config: str, name: str, items: Sequence[Item]) -> float | None:
    metric = _reported(registry.tasks()[config])[name]
    terms, graphs = np.array(list(map(_terms, items)), float), [item.get("graph_id", "") for item in items]
    if name in INTERVAL_ENDS:
        failed = np.array(["if_right" in item for item in items])
        if_right = np.array([item.get("if_right") or _terms(item) for item in items], float)
        estimate = without_failures(metric, terms, graph_keys(graphs), failed, if_right)
        return estimate.interval[INTERVAL_ENDS.index(name)] if estimate and estimate.interval else None
    value = metric.of(terms, graphs)
    return np.nan if value is None and name == PRIMARY else value  # a group's mean cannot take None


def metric_list(task: Task) -> list[dict[str, object]]:
    return [
        {
            "metric": name,
            "aggregation": partial(aggregate, task.config, name),
            "higher_is_better": metric.higher_is_better,
        }
        for name, metric in _reported(task).items()
    ]
