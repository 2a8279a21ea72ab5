"""Running some requests through Inspect, in a folder that may already hold some of their replies."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import inspect_ai
from inspect_ai.log import RecoveryNotAvailable, read_eval_log, recover_eval_log
from inspect_ai.model import GenerateConfig, Model, get_model

from ...core.support.errors import VGCureError, counted, first_line
from ...core.support.progress import progress
from ...core.support.seeds import digest
from ..protocol import API_BUDGET, without_secrets
from ..requests import Request, Requests
from ..responses import error_words
from .logs import NO_EFFECT_ON_REPLIES, read_log
from .pacing import Pacer, status_of, with_pacing
from .tasks import inspect_task, is_self_hosted

RETRIES = 6  # which Inspect spreads over three minutes, so that a rate limit can lift
CONNECTIONS = 16
_RUN_KEY = "vgcure_run"  # in a log's metadata: equal for logs that continue each other
_SERVER = "openai-api/server/"
# With --base-url, any other name is the server's own, such as Qwen/Qwen3-VL-8B-Instruct or google/gemma-3-4b-it.
_PROVIDERS = ("anthropic/", "openai/", "openai-api/", "openrouter/", "ollama/", "vllm/", "sglang/", "google/gemini")


def _one_line(error: BaseException) -> str:
    """Inspect's own messages have markup and several lines."""
    words = error_words(getattr(error, "body", None)) or str(getattr(error, "message", error)) or first_line(error)
    for key in (value for name, value in os.environ.items() if name.endswith("_API_KEY") and len(value) > 4):
        words = words.replace(key, "[key]")
    return " ".join(re.sub(r"\[/?(?:bold|blue|red)[^\]]*\]|^ERROR:", "", words).split())[:300]


def _model(name: str, base_url: str | None) -> Model:
    if base_url and not re.match(r"https?://\w|https?://\[", base_url):
        raise VGCureError(f"--base-url is {base_url!r}; give an address such as http://localhost:8000/v1.")
    if not base_url and "/" not in name:
        raise VGCureError(
            f"{name} names no provider; write anthropic/{name}, say, or hf/OWNER/{name}, or add --base-url."
        )
    try:
        if base_url and not name.startswith(_PROVIDERS):
            key = os.environ.get("OPENAI_API_KEY") or "none"  # a local server needs none
            return get_model(_SERVER + name, base_url=base_url, api_key=key, memoize=False)
        return get_model(name, base_url=base_url, memoize=False)
    except Exception as error:  # each provider has its own
        raise VGCureError(
            f"Cannot use {name} ({_one_line(error)}); write hf/{name} for local weights, or add --base-url."
            if isinstance(error, ValueError)
            else f"Cannot use {name}: {_one_line(error)}"
        ) from error


@dataclass
class InspectRun:
    """One model's run of some requests. ``options`` are Inspect's generation options, and None leaves one out."""

    name: str
    base_url: str | None
    requests: Requests
    out: Path
    options: Mapping[str, Any]

    @cached_property
    def model(self) -> Model:
        return _model(self.name, self.base_url)

    def config(self, is_self_hosted: bool) -> GenerateConfig:
        if unknown := self.options.keys() - GenerateConfig.model_fields.keys():
            raise VGCureError(
                f"--option {min(unknown)} is none of Inspect's; see its GenerateConfig for those it takes."
            )
        usual = {"max_tokens": API_BUDGET, "max_retries": RETRIES, "max_connections": CONNECTIONS}
        try:
            return GenerateConfig(**usual | {"temperature": 0 if is_self_hosted else None} | dict(self.options))
        except ValueError as error:
            raise VGCureError(f"An --option has a wrong value ({_one_line(error)}); correct it.") from error

    @property
    def most_output_tokens(self) -> int:
        return self.config(False).max_tokens or API_BUDGET

    @cached_property
    def _key(self) -> str:
        settings = self.config(False).model_dump(exclude=NO_EFFECT_ON_REPLIES, exclude_none=True)
        return digest(self.name, self.base_url, settings, "temperature" in self.options, vars(self.requests.condition))

    def logs(self) -> list[Path]:
        """This run's logs so far, oldest first. One that was killed first gets the replies in Inspect's buffer."""
        builds = self.requests.builds
        found = []
        for path in sorted(self.out.glob("*.eval")):
            with suppress(ValueError, KeyError, OSError, BadZipFile):
                header = read_eval_log(path, header_only=True)
                run = (header.eval.metadata or {}).get(_RUN_KEY, {})
                if run.get("key") == self._key and all(builds.get(s, f) == f for s, f in run["builds"].items()):
                    found.append(path)
                    if header.status == "started":
                        with suppress(RecoveryNotAvailable):
                            recover_eval_log(str(path), overwrite=True)
        return found

    @cached_property
    def _answered(self) -> set[str]:
        return {record["id"] for path in self.logs() for record, reply in read_log(path).samples if not reply.failure}

    def remaining(self) -> Sequence[Request]:
        return [request for request in self.requests.each if request.row["id"] not in self._answered]

    def _explained(self, error: BaseException) -> str:
        where, said = without_secrets(self.model.api.base_url or "") or self.name.partition("/")[0], _one_line(error)
        match status_of(error):
            case None:
                return f"No answer came from {where} ({said}); check the address, the server and the network"
            case 401 | 403:
                return f"{where} refused the key ({said}); set the provider's API_KEY variable to a good one"
            case 404:
                return f"{where} has no model {self.name} ({said}); check the name and the address"
            case 400 | 413 | 422:
                return f"{where} refused a request ({said}); change --max-tokens or an --option, as it says"
        return f"{where} failed ({said}); see to that, and run the command again"

    def run(self, budget: int | None) -> str | None:
        """Send what remains, and give a line on any requests that failed. Raises if none was answered."""
        task = inspect_task(self.requests, self.model, self._answered)
        task.config = self.config(is_self_hosted(self.model))
        with progress("Questions", len(task.dataset)) as advance:
            pacer = task.early_stopping = Pacer(budget, advance)
            task.solver = with_pacing(task.solver, pacer)
            logs = inspect_ai.eval(
                inspect_ai.task_with(task, name="vgcure"),
                self.model,
                metadata={_RUN_KEY: {"key": self._key, "builds": self.requests.builds}},
                log_dir=str(self.out),
                log_format="eval",
                log_images=False,
                log_level="error",
                display="none",
                fail_on_error=False,
            )
        if not logs or logs[0].status == "cancelled":
            raise KeyboardInterrupt
        if logs[0].error:
            raise VGCureError(
                f"Inspect stopped ({first_line(Exception(logs[0].error.message))}); run the command again."
            )
        if pacer.errors and not pacer.answered:
            Path(logs[0].location).unlink()
            raise VGCureError(f"{self._explained(pacer.errors[0])}.")
        if not pacer.errors:
            return None
        return f"{counted(len(pacer.errors), 'request')} failed. {self._explained(pacer.errors[-1])}."
