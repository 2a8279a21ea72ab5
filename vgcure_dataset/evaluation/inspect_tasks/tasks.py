"""An Inspect task from some requests: their samples, the scorer and the metrics."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from statistics import fmean
from typing import Any

from inspect_ai import Task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import ChatMessageUser, Content, ContentImage, ContentText, GenerateConfig, Model
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, Value, metric, scorer
from inspect_ai.solver import Generate, Solver, TaskState, generate, solver

from ...answers.scoring import score_reply
from ...core import registry
from ...core.metric import LOSSES
from ...core.row import config_of, picture_url
from ...core.support.errors import VGCureError
from ..addresses import without_keys
from ..protocol import LOG_KEY, log_record, read_record
from ..requests import Request, Requests
from ..server import Server, request_settings
from .outputs import reply_of
from .sending import ROW_KEY, as_config, following_our_rules, is_own_server
from .zoom import answer_with_zoom

UNLOGGED = ("extra_headers", "timeout")  # the first may hold a key, and the second is ours to keep


@metric(scores="unreduced")
def vgcure_metrics() -> Metric:
    """Each task's metrics, the mean of their first ones as ``primary``, and the shares of lost replies."""

    def compute(scores: list[SampleScore]) -> Value:
        by_config = defaultdict(list)
        for one in scores:
            by_config[config_of(str(one.sample_id))].append(one.score.metadata or {})
        values, primaries = {}, []
        for config, every in by_config.items():
            own = [item for item in every if item["status"] != "failed"]
            graphs = [item["graph_id"] for item in own]
            for place, measure in enumerate(registry.tasks()[config].metrics_under() if own else ()):
                if (value := measure.of([item["terms"][place] for item in own], graphs)) is not None:
                    values[f"{config}_{measure.name}"] = value
                    primaries += [value] if place == 0 else []
        statuses = Counter(item["status"] for own in by_config.values() for item in own)
        losses = {loss.name: statuses[loss.name] / max(1, len(scores)) for loss in LOSSES}
        return (
            ({"primary": fmean(primaries)} if primaries and len(primaries) == len(by_config) else {}) | values | losses
        )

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


@solver
def answer(crops: int) -> Solver:
    """Ask the model, which may zoom so many times first."""
    ask = answer_with_zoom(crops) if crops else generate()

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        state.store.set(ROW_KEY, {name: state.metadata[LOG_KEY][name] for name in ("id", "graph_id")})
        return await ask(state, generate)

    return solve


def inspect_task(
    requests: Requests, asked: Sequence[Request], model: Model, server: Server, options: Mapping[str, Any]
) -> Task:
    """The task of those of the requests that are ``asked``. ``options`` are the user's generation options."""
    if options.get("cache"):
        raise VGCureError("Inspect's cache would give old replies as new; leave it out, as a stopped run can go on.")
    url = cache(picture_url)  # a picture's rows share one copy

    def sample(request: Request) -> Sample:
        content: list[Content] = [ContentImage(image=url(request.picture))] if request.picture else []
        return Sample(
            [ChatMessageUser(content=[*content, ContentText(text=request.prompt)])],
            target=request.row["answer"],
            id=request.row["id"],
            metadata={LOG_KEY: log_record(request.origin, request.row)},
        )

    logged = {name: value for name, value in options.items() if name not in UNLOGGED}
    settings = request_settings(logged, is_own_server(model), requests.budget())
    # Anthropic charges more for writing its cache, which only a picture that comes again would be read from.
    pictures = [request.picture for request in asked if request.picture]
    may_cache = requests.condition.zoom or len(set(pictures)) < len(pictures)
    unlogged = {name: value for name, value in options.items() if name in UNLOGGED}
    return Task(
        MemoryDataset(list(map(sample, asked))),
        solver=answer(requests.condition.zoom),
        scorer=vgcure_scorer(),
        model=following_our_rules(model, server, settings, unlogged),
        config=GenerateConfig(
            **{"cache_prompt": None if may_cache else False} | as_config(without_keys(settings.fields))
        ),
        version=max(request.origin.task_version for request in requests.each),
        metadata={LOG_KEY: {"rows": requests.whole_counts(), "address": server.address}},
    )
