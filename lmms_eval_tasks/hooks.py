"""What lmms-eval calls for each row, and to aggregate. The scoring itself is ``vgcure_dataset``'s."""

from collections.abc import Mapping, Sequence
from typing import Any

from vgcure_dataset.report.logs import LOG_KEY, log_entry
from vgcure_dataset.scoring.metrics import FAILED, UNREADABLE, metrics
from vgcure_dataset.scoring.score import score
from vgcure_dataset.suites.conditions import prompt_under, shows_picture
from vgcure_dataset.wording import Wording

Doc = Mapping[str, Any]


def doc_to_visual(condition: str, doc: Doc) -> list[Any]:
    return [doc["image"].convert("RGB")] if shows_picture(condition) else []


def doc_to_text(condition: str, wording: Wording, suite: str, doc: Doc) -> str:
    return prompt_under(condition, doc, wording, suite)


def process_results(stamp: Mapping[str, Any], doc: Doc, results: Sequence[str]) -> dict[str, Any]:
    result = score(doc, results[0])
    own = metrics(doc["answer_type"])
    items: dict[str, Any] = {}
    for metric in (*own, UNREADABLE, FAILED):
        terms = metric.terms(result, doc)
        if not metric.is_mean:
            # With a "score" key, lmms-eval would print a mean's standard error beside it.
            items[metric.name] = {"terms": terms}
        elif terms[1]:
            items[metric.name] = {"score": terms[0], "graph_id": doc["graph_id"]}
        elif metric.when_empty is not None:
            items[metric.name] = {}
    # The samples log keeps no dataset columns, but it does keep a key that is not a metric.
    return items | {"primary": items[own[0].name], LOG_KEY: log_entry(stamp, doc, result)}


def mean(items: Sequence[Mapping[str, Any]]) -> float:
    return sum(item["score"] for item in items) / len(items)


def macro_f1(items: Sequence[Mapping[str, Any]]) -> float | None:
    return metrics("truth")[0].of(item["terms"] for item in items)


def path_em_f1(items: Sequence[Mapping[str, Any]]) -> float | None:
    return metrics("paths")[0].of((item["score"], 1) if item else (0, 0) for item in items)
