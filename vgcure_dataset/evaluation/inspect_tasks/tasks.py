"""An Inspect task from some requests: their samples, the scorer and the metrics."""

import ipaddress
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cache
from statistics import fmean
from urllib.parse import urlsplit

from inspect_ai import Task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import ChatMessageUser, Content, ContentImage, ContentText, GenerateConfig, Model, ModelName
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, Value, metric, scorer
from inspect_ai.solver import TaskState, generate

from ...answers.scoring import score_reply
from ...core import registry
from ...core.metric import LOSSES
from ...core.row import config_of, picture_url
from ..protocol import API_BUDGET, LOG_KEY, log_record, read_record
from ..requests import Request, Requests
from .outputs import reply_of
from .zoom import answer_with_zoom

SERVER_PROVIDERS = ("openai-api", "vllm", "sglang", "ollama", "llama-cpp-python", "hf")


def is_self_hosted(model: Model) -> bool:
    """Whether a model runs on the user's own machine or network. A vendor may need its own temperature."""
    host = urlsplit(model.api.base_url or "").hostname or ""
    try:
        is_local = ipaddress.ip_address(host).is_private
    except ValueError:
        is_local = "." not in host or host.endswith((".local", ".internal"))
    return is_local and ModelName(model).api in SERVER_PROVIDERS


@metric(scores="unreduced")
def vgcure_metrics() -> Metric:
    """Each task's metrics, the mean of their first ones as ``primary``, and the shares of lost replies."""

    def compute(scores: list[SampleScore]) -> Value:
        by_config = defaultdict(list)
        for one in scores:
            by_config[config_of(str(one.sample_id))].append(one.score.metadata or {})
        values, primaries = {}, []
        for config, own in by_config.items():
            graphs = [item["graph_id"] for item in own]
            for place, measure in enumerate(registry.tasks()[config].metrics_under()):
                if (value := measure.of([item["terms"][place] for item in own], graphs)) is not None:
                    values[f"{config}_{measure.name}"] = value
                    primaries += [value] if place == 0 else []
        statuses = Counter(item["status"] for own in by_config.values() for item in own)
        losses = {loss.name: statuses[loss.name] / max(1, len(scores)) for loss in LOSSES}
        return ({"primary": fmean(primaries)} if primaries else {}) | values | losses

    return compute


@scorer(metrics=[vgcure_metrics()])
def vgcure_scorer() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        origin, row = read_record(state.metadata[LOG_KEY], "This log")
        result = score_reply(row, reply_of(state.output))
        terms = [list(measure.terms(result, row)) for measure in registry.tasks()[origin.config].metrics_under()]
        return Score(
            value=result.value,
            answer=None if result.parsed is None else str(result.parsed),
            explanation=result.rule,
            metadata={"status": result.status, "graph_id": row["graph_id"], "terms": terms},
        )

    return score


def inspect_task(requests: Requests, model: Model, answered: Collection[str] = ()) -> Task:
    """The task of those requests whose rows are not among the ids ``answered``."""
    url = cache(picture_url)  # a picture's rows share one copy

    def sample(request: Request) -> Sample:
        content: list[Content] = [ContentImage(image=url(request.picture))] if request.picture else []
        return Sample(
            [ChatMessageUser(content=[*content, ContentText(text=request.prompt)])],
            target=request.row["answer"],
            id=request.row["id"],
            metadata={LOG_KEY: log_record(request.origin, request.row)},
        )

    zoom = requests.condition.zoom
    return Task(
        MemoryDataset([sample(request) for request in requests.each if request.row["id"] not in answered]),
        solver=answer_with_zoom(zoom) if zoom else generate(),
        scorer=vgcure_scorer(),
        config=GenerateConfig(max_tokens=API_BUDGET, temperature=0 if is_self_hosted(model) else None),
        version=max(request.origin.task_version for request in requests.each),
        metadata={LOG_KEY: {"rows": requests.whole_counts()}},
    )
