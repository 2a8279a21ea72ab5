"""Running a command's requests through Inspect."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import inspect_ai
from inspect_ai.log import RecoveryNotAvailable, read_eval_log, recover_eval_log
from inspect_ai.model import GenerateConfig, Model, get_model

from ...core.support.errors import VGCureError, counted, first_line
from ...core.support.progress import progress
from ...core.support.seeds import digest
from ..addresses import check_address, is_vendor, key_variable, redacted, secrets_of, without_secrets
from ..logs import RUN_KEY, read_log
from ..requests import Requests
from ..running import Command
from ..server import request_settings
from .logs import BILLED_KEY, NO_EFFECT_ON_REPLIES, SERVER
from .pacing import Pacer
from .sending import SERVER_PROVIDERS, address_of, as_config, never_sent, server_of
from .tasks import inspect_task

CONNECTIONS = 16


def _one_line(error: BaseException) -> str:
    """Inspect's own messages have markup and several lines."""
    words = redacted(str(getattr(error, "message", error)), secrets_of(""))
    return " ".join(re.sub(r"\[/?(?:bold|blue|red)[^\]]*\]|^ERROR:", "", words).split())[:300]


def _server_model(name: str, base_url: str) -> Model:
    """The name is sent as it is. Inspect logs the address that it is given, so only its client gets the whole one."""
    key = os.environ.get(key_variable(base_url)) or "none"  # a local server needs none
    model = get_model(SERVER + name, base_url=without_secrets(base_url), api_key=key, memoize=False)
    address, _, query = base_url.partition("?")  # Azure's has its version there
    model.api.client = model.api.client.with_options(
        base_url=address, default_query=dict(parse_qsl(query)), max_retries=0
    )
    return model


def _vendor_model(name: str) -> Model:
    if "/" not in name:
        raise VGCureError(
            f"{name} names no provider; write anthropic/{name}, say, or hf/OWNER/{name}, or add --base-url."
        )
    try:
        model = get_model(name, memoize=False)
    except ValueError as error:
        raise VGCureError(
            f"Cannot use {name} ({_one_line(error)}); write hf/{name} for local weights, or add --base-url."
        ) from error
    except Exception as error:  # each provider has its own
        raise VGCureError(f"Cannot use {name}: {_one_line(error)}") from error
    if hasattr(getattr(model.api, "client", None), "max_retries"):
        model.api.client.max_retries = 0  # its own tries would be hidden from ours
    return model


@dataclass
class InspectHarness:
    """``options`` are Inspect's generation options, and ``budget`` is the most tokens for the command."""

    name: str
    base_url: str | None
    requests: Requests
    options: Mapping[str, Any]
    budget: int | None

    def __post_init__(self) -> None:
        if self.base_url:
            check_address(self.base_url)
        if unknown := as_config(self.options).keys() - GenerateConfig.model_fields.keys():
            raise VGCureError(
                f"--option {min(unknown)} is none of Inspect's; see its GenerateConfig for those it takes."
            )
        try:
            self._config = GenerateConfig(
                **as_config(request_settings(self.options, False, self.requests.budget()).fields)
            )
        except ValueError as error:
            raise VGCureError(f"An --option has a wrong value ({_one_line(error)}); correct it.") from error
        if "address" in self.identity and (unsent := never_sent(self._model, self._config) & self.options.keys()):
            raise VGCureError(
                f"Inspect does not send {min(unsent)} in OpenAI's protocol; leave it out, or give the server's own "
                """name for it, as in --option 'extra_body={"top_k":5}'."""
            )

    @cached_property
    def _model(self) -> Model:
        return _server_model(self.name, self.base_url) if self.base_url else _vendor_model(self.name)

    @property
    def weights_may_change(self) -> bool:
        provider = self.name.partition("/")[0]
        # Without a key there is no client to ask, and some providers name no address for their own service.
        address = self.identity.get("address") or os.environ.get(f"{provider.upper()}_BASE_URL")
        return not is_vendor(address) if address else provider in SERVER_PROVIDERS

    @property
    def most_output_tokens(self) -> int:
        return self._config.max_tokens or 0

    @cached_property
    def identity(self) -> Mapping[str, str]:
        settings = self._config.model_dump(exclude=NO_EFFECT_ON_REPLIES, exclude_none=True)
        base_url, condition = self.base_url and without_secrets(self.base_url), vars(self.requests.condition)
        identity = {"key": digest(self.name, base_url, settings, "temperature" in self.options, condition)}
        with suppress(VGCureError):  # a dry run needs no key
            identity["address"] = without_secrets(address_of(self._model))
        return identity

    def recover(self, folder: Path) -> None:
        """A killed command's last replies are in Inspect's buffer."""
        for path in folder.glob("*.eval"):
            read_log(path, header_only=True)
            if read_eval_log(path, header_only=True).status == "started":
                with suppress(RecoveryNotAvailable):
                    recover_eval_log(str(path), overwrite=True)

    def send(self, command: Command) -> str | None:
        """Raises if no request was answered, unless a vendor's earlier replies can be scored."""
        options, asked = dict(self.options), command.remaining
        options["timeout"] = options.pop("attempt_timeout", None) or options.get("timeout")
        if not options.get("batch"):  # which would go in batches of only so many
            options.setdefault("max_connections", CONNECTIONS)
        server = server_of(
            self._model, key_variable(self.base_url) if self.base_url else "", options.get("max_retries")
        )
        server.model, server.has_worked = self.name, bool(command.answered)
        server.secrets = [*server.secrets, *secrets_of(self.base_url or "")]
        task = inspect_task(self.requests, asked, self._model, server, options)
        for sample, request in zip(task.dataset, asked, strict=True):
            sample.metadata[BILLED_KEY] = command.billed(request).known()
        guesses = {request.row["id"]: request.input_tokens for request in asked}
        with progress("Questions", len(asked)) as advance:
            pacer = task.early_stopping = Pacer(server, self.budget, guesses, bool(options.get("batch")), advance)
            task.solver = pacer.solver(task.solver)
            logs = inspect_ai.eval(
                inspect_ai.task_with(task, name="vgcure"),
                task.model,
                metadata={RUN_KEY: command.header},
                log_dir=str(command.out),
                log_format="eval",
                log_images=False,
                log_level="error",
                display="none",
                ctl_server=False,
                fail_on_error=False,
            )
        if not logs or logs[0].status == "cancelled":
            raise KeyboardInterrupt
        if logs[0].error:
            raise VGCureError(
                f"Inspect stopped ({first_line(Exception(logs[0].error.message))}); run the command again."
            )
        if not server.answered:
            if not any(usage.total_tokens for usage in logs[0].stats.model_usage.values()):
                Path(logs[0].location).unlink()
            if pacer.stopped or self.weights_may_change or not command.answered:
                raise pacer.stopped or server.nothing_answered()
        if pacer.stopped or not server.failed_pictures:
            return str(pacer.stopped) if pacer.stopped else None
        return (
            f"Requests about {counted(len(server.failed_pictures), 'picture')} failed ({server.last_failure}); "
            "run the same command to send them again."
        )
