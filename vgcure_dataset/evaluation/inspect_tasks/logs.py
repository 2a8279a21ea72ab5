"""Inspect's logs as plain values."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from inspect_ai.log import EvalLog, EvalSample, read_eval_log

from ...core.reply import Reply
from ...core.support.errors import VGCureError, first_line
from ..protocol import LOG_KEY, without_secrets
from .outputs import reply_of
from .zoom import CROPS_KEY

NO_EFFECT_ON_REPLIES = {
    *("max_retries", "timeout", "attempt_timeout", "stream_idle_timeout", "max_connections", "adaptive_connections"),
    *("batch", "cache", "cache_prompt", "api_key"),
}
_OUR_SOLVERS = ("generate", "answer_with_zoom", "paced")


class Log(NamedTuple):
    """What one of Inspect's logs says of our rows."""

    model: str
    options: Mapping[str, object]  # whatever can change a reply
    date: str
    version: str  # of Inspect
    row_counts: Mapping[str, int]  # how many rows of each config a whole run has
    samples: list[tuple[Mapping[str, Any], Reply]]  # each row's record, and a reply to it


def _options(log: EvalLog) -> dict[str, object]:
    solvers = [step.solver for step in log.plan.steps if step.solver.rpartition("/")[2] not in _OUR_SOLVERS]
    options = {
        "model": log.eval.model,
        "base_url": without_secrets(log.eval.model_base_url or ""),
        **log.eval.model_args,
        **log.eval.model_generate_config.merge(log.plan.config).model_dump(),
        "solver": ",".join(solvers),
    }
    return {key: value for key, value in options.items() if key not in NO_EFFECT_ON_REPLIES and value not in (None, "")}


def _reply(sample: EvalSample, budget: int | None) -> Reply:
    if sample.error:
        return Reply.failed()
    text, usage = reply_of(sample.output, sample.model_usage.values())
    return Reply(text, usage._replace(budget=budget, crops=sample.store.get(CROPS_KEY)))


def read_log(path: Path) -> Log:
    try:
        log = read_eval_log(path, exclude_fields={"events", "messages", "attachments"})
    except Exception as error:  # those of zip files, JSON and pydantic share no base class
        raise VGCureError(
            f"Cannot read Inspect's log {path} ({first_line(error)}); remove it, and run it again."
        ) from error
    # In a run that was stopped, an error may only mean that a request was cancelled.
    ours = (s for s in log.samples or () if LOG_KEY in s.metadata and (log.status == "success" or not s.error))
    samples = [(sample.metadata[LOG_KEY], _reply(sample, log.plan.config.max_tokens)) for sample in ours]
    row_counts = (log.eval.metadata or {}).get(LOG_KEY, {}).get("rows", {})
    return Log(
        log.eval.model, _options(log), log.eval.created, log.eval.packages.get("inspect_ai", ""), row_counts, samples
    )
