"""Inspect's logs as plain values."""

from pathlib import Path

from inspect_ai.log import EvalLog, EvalSample, read_eval_log

from ...core.reply import Reply, Usage
from ...core.support.errors import first_line
from ..addresses import without_secrets
from ..logs import RUN_KEY, Log
from ..protocol import LOG_KEY
from ..saved_replies import damaged
from .outputs import reply_of
from .zoom import CROPS_KEY

NO_EFFECT_ON_REPLIES = {
    *("max_retries", "timeout", "attempt_timeout", "stream_idle_timeout", "max_connections", "adaptive_connections"),
    *("batch", "cache", "cache_prompt", "api_key", "extra_headers"),
}
_OUR_SOLVERS = ("generate", "answer", "answer_with_zoom", "paced")
_USUAL_ADDRESSES = ("https://api.openai.com", "https://api.anthropic.com", "https://generativelanguage.googleapis.com")
SERVER = "openai-api/server/"  # before the name of a model at --base-url
BILLED_KEY = "vgcure_billed"  # in a sample's metadata: the usage of its row's failures in earlier commands


def _options(log: EvalLog) -> dict[str, object]:
    solvers = [step.solver for step in log.plan.steps if step.solver.rpartition("/")[2] not in _OUR_SOLVERS]
    address = (log.eval.metadata or {}).get(LOG_KEY, {}).get("address") or log.eval.model_base_url or ""
    options = {
        "model": log.eval.model,
        "base_url": ""
        if f"{address}/".startswith(tuple(f"{one}/" for one in _USUAL_ADDRESSES))
        else without_secrets(address),
        **log.eval.model_args,
        **log.eval.model_generate_config.merge(log.plan.config).model_dump(),
        "solver": ",".join(solvers),
    }
    if "repetition_penalty" in (body := options.get("extra_body") or {}):
        options["repetition_penalty"] = body.pop("repetition_penalty")
    return {
        key: value for key, value in options.items() if key not in NO_EFFECT_ON_REPLIES and value not in (None, "", {})
    }


def _reply(sample: EvalSample, budget: int | None) -> Reply:
    text, usage = Reply.failed() if sample.error else reply_of(sample.output, sample.model_usage.values())
    if LOG_KEY not in (sample.output.metadata or {}):  # a log from before each request's limit was noted
        usage = usage._replace(budget=budget)
    billed_before = Usage.of(sample.metadata.get(BILLED_KEY))
    return Reply(text, usage._replace(crops=sample.store.get(CROPS_KEY)).with_tokens_of(billed_before))


def read_inspect_log(path: Path, header_only: bool) -> Log:
    try:
        log = read_eval_log(
            path, header_only, exclude_fields=None if header_only else {"events", "messages", "attachments"}
        )
    except Exception as error:  # those of zip files, JSON and pydantic share no base class
        raise damaged(path, first_line(error)) from error
    # In a run that was stopped, an error may only mean that a request was cancelled.
    ours = (s for s in log.samples or () if LOG_KEY in s.metadata and (log.status == "success" or not s.error))
    samples = [(sample.metadata[LOG_KEY], _reply(sample, log.plan.config.max_tokens)) for sample in ours]
    metadata = log.eval.metadata or {}
    return Log(
        harness="Inspect",
        version=log.eval.packages.get("inspect_ai", ""),
        model=log.eval.model.removeprefix(SERVER),
        options=_options(log),
        date=log.eval.created,
        row_counts=metadata.get(LOG_KEY, {}).get("rows", {}),
        run=metadata.get(RUN_KEY, {}),
        samples=samples,
    )
