"""lmms-eval's samples logs, one for each task, and the results file that lies beside them."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...core import Row
from ...core.reply import Reply, Usage
from ...evaluation.addresses import without_secrets
from ...evaluation.protocol import LOG_KEY, eval_tasks, read_record, with_finish_reason
from .records import Record, Records
from .reply_file import Entry, Pool, ReplyFile
from .run import Setting

HARNESS = "lmms-eval"
_NO_EFFECT_ON_REPLIES = r"(?:^|,)(?:num_concurrent|max_retries|timeout|journal|api_key)=[^,]*"  # of --model_args


def logs_at(path: Path) -> list[Path]:
    """The samples logs in a folder, or those that belong to a results file, oldest first."""
    if path.name.endswith("_results.json"):
        return sorted(path.parent.glob(f"{path.name.removesuffix('results.json')}samples_*.jsonl"))
    return sorted(path.rglob("*_samples_*.jsonl"))


def _results_beside(log: Path) -> Mapping[str, Any]:
    try:
        return json.loads(log.with_name(f"{log.name.split('_samples_')[0]}_results.json").read_bytes())
    except (OSError, ValueError):
        return {}


def _arguments(model_args: str) -> dict[str, str]:
    return dict(re.findall(r"(\w+)=(.*?)(?=,\s*\w+=|$)", model_args)) or {"model_args": model_args}


def _model_name(backend: str, arguments: Mapping[str, str]) -> str:
    model = next((arguments[key] for key in ("pretrained", "model_version", "model") if key in arguments), None)
    if model is None:
        return " ".join([backend, *(arguments[key] for key in ("mode", "reply") if key in arguments)])
    return model


def _setting(results: Mapping[str, Any]) -> Setting:
    config = results.get("config")
    if not config:
        return Setting(HARNESS)
    model_args = re.sub(_NO_EFFECT_ON_REPLIES, "", str(config.get("model_args") or "")).strip(",")
    seeds = dict.fromkeys(config.get(f"{name}_seed") for name in ("random", "numpy", "torch"))
    options = {
        "backend": config.get("model"),
        **_arguments(model_args),
        "gen_kwargs": config.get("gen_kwargs"),
        "seed": ",".join(map(str, seeds)),
        **{name: config.get(name) for name in ("batch_size", "device")},  # they change how numbers are rounded
        **{name: results.get(name) for name in ("system_instruction", "chat_template")},
        **results.get(LOG_KEY, {}).get("model", {}),
    }
    if "base_url" in options:
        options["base_url"] = without_secrets(options["base_url"])
    name = _model_name(str(config.get("model")), _arguments(model_args))
    return Setting(HARNESS, name, {key: value for key, value in options.items() if value not in (None, "")})


def _builds(results: Mapping[str, Any]) -> dict[str, str]:
    found = {name: config.get("metadata") for name, config in results.get("configs", {}).items()}
    return {eval_tasks()[name].task.suite: found[name]["fingerprint"] for name in found.keys() & eval_tasks().keys()}


def _flat(value: Any) -> list[Any]:
    if not isinstance(value, list):
        return [value]
    return [item for part in value for item in _flat(part)] if list in map(type, value) else value


def _was_null(text: str, usage: Usage, record: Mapping[str, Any]) -> bool:
    """Whether "None" stands for a null reply, which lmms-eval logs as that text, and is not the model's word."""
    if text != "None" or usage.finish_reason or record["parsed"] == []:
        return False
    return record["version"] == 1 if not usage.output_tokens else usage.output_tokens > len("None")


def _replies(line: Record, row: Row, budget: int | None, pool: Pool) -> tuple[Reply, ...]:
    record, texts = line[LOG_KEY], _flat(line["filtered_resps"])
    if record["version"] == 1 and len(_flat(line.get("resps"))) > 1:  # --repeats kept the others apart
        texts = _flat(line["resps"])
    counts = _flat(record.get("token_counts") or line.get("token_counts"))
    replies: tuple[Reply, ...] = ()
    for turn, text in enumerate(texts):
        usage = Usage.of(counts[turn]) if turn < len(counts) and counts[turn] else Usage()
        reply = None if text is None or _was_null(text, usage, record) else text
        replies += pool.one_reply(reply or "", with_finish_reason(usage, reply, budget, row))
    return replies


def read(records: Records, pool: Pool) -> ReplyFile | None:
    if "filtered_resps" not in records.first:
        return None
    if LOG_KEY not in records.first:  # a log of another benchmark
        return ReplyFile([])
    results, task = _results_beside(records.path), records.path.stem.partition("_samples_")[2]
    sent = results.get("configs", {}).get(task, {}).get("generation_kwargs", {})
    subset = eval_tasks()[task].subset if task in eval_tasks() else ""  # an older log has it only in its name

    def entry(line: Record) -> Entry:
        origin, row = read_record(line[LOG_KEY], records.path)
        if subset and not origin.subset:
            origin = origin._replace(subset=subset)
        row = pool.shared(row)
        return Entry(row["id"], _replies(line, row, sent.get("max_new_tokens"), pool), row, origin)

    ours = results.get(LOG_KEY, {})
    day = re.sub(r"^(\d{4})(\d\d)(\d\d)_.*", r"\1-\2-\3", str(results.get("date") or ""))  # for an older log
    entries = list(records.map(entry))
    return ReplyFile(
        entries,
        _setting(results),
        records.path.parent,
        builds=_builds(results),
        date=ours.get("date", day),
        harness_version=ours.get("harness_version", ""),
        sent=sent,
        replaces=ours.get("asks_afresh", False),
    )
