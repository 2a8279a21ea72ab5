"""An Inspect model whose requests follow ``server``'s rules, whichever provider sends them."""

import copy
import json
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import anyio
from inspect_ai.model import GenerateConfig, Model, ModelCall, ModelName, ModelOutput, ModelUsage
from inspect_ai.util import store

from ...core.reply import ERROR, FINISHED, TOO_LONG, TOOL_CALL, Reply
from ..addresses import OWN_KEY, is_vendor, secrets_of, without_keys, without_secrets
from ..protocol import LOG_KEY
from ..responses import reply_in
from ..server import RETRIES, TIMEOUT, Attempts, Server, Settings
from ..server_errors import ServerError, as_server_error, completed, unfinished
from .logs import NO_EFFECT_ON_REPLIES
from .outputs import reply_of

ROW_KEY = "vgcure_row"  # in a sample's store: the ``id`` and ``graph_id`` of its row
SERVER_PROVIDERS = ("openai-api", "vllm", "sglang", "ollama", "llama-cpp-python", "hf")
_IN_THE_BODY = ("repetition_penalty", "max_completion_tokens")  # Inspect's options have no such names
_SAMPLING = ("temperature", "top_p", "top_k")  # which Inspect does not send to some models


def address_of(model: Model) -> str:
    """Where its requests really go, which a variable such as ``ANTHROPIC_BASE_URL`` may decide."""
    return model.api._client_endpoint() or ""


def is_own_server(model: Model) -> bool:
    return ModelName(model).api in SERVER_PROVIDERS and not is_vendor(address_of(model))


def server_of(model: Model, key_variable: str = "", max_retries: int | None = None) -> Server:
    address, variable = address_of(model), key_variable or next(iter(model.api.api_key_vars), OWN_KEY)
    retries = RETRIES if max_retries is None else max_retries
    secrets = [*secrets_of(address), model.api.api_key or ""]
    return Server(ModelName(model).name, without_secrets(address) or str(model), variable, secrets, retries)


def as_config(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Some settings as Inspect's generation options."""
    body = {**(fields.get("extra_body") or {}), **{name: fields[name] for name in _IN_THE_BODY if name in fields}}
    return {name: value for name, value in fields.items() if name not in _IN_THE_BODY} | {"extra_body": body or None}


def never_sent(model: Model, config: GenerateConfig) -> set[str]:
    """The options that make no difference to a request in OpenAI's protocol, though a log would have them."""
    if not hasattr(model.api, "on_response"):
        return set()
    request = partial(model.api.completion_params, tools=True)
    given = config.model_dump(exclude_none=True, exclude={*NO_EFFECT_ON_REPLIES, "system_message", "reasoning_history"})
    return {name for name in given if request(config) == request(config.model_copy(update={name: None}))}


def _raise_any_failure(note_response: Callable[[Any], None], response: Mapping[str, Any]) -> None:
    """Inspect would lose the words of an error inside a 200, and take a reply that was given up on for a whole one."""
    if error := unfinished(completed(response)):
        raise error
    note_response(response)


def _with_plain_content(choices_of: Callable[..., Any], completion: Any, tools: Any) -> Any:
    """Some servers give a message as a list of blocks, on which Inspect fails."""
    for message in (choice.message for choice in completion.choices if isinstance(choice.message.content, list)):
        message.content = reply_in({"content": message.content}).text
    return choices_of(completion, tools)


def _outcome(
    output: ModelOutput, call: ModelCall | None, fields: Mapping[str, Any], may_zoom: bool
) -> Reply | ServerError:
    text, usage = reply = reply_of(output, filter(None, [output.usage]))
    if reply.failure == TOO_LONG:
        return ServerError(400, {"message": output.completion, "code": TOO_LONG})
    if may_zoom and reply.failure == TOOL_CALL:
        usage = usage._replace(finish_reason=FINISHED)
    is_compatible = call is not None and "choices" in (call.response or {})  # and so has passed ``_raise_any_failure``
    if output.choices and output.stop_reason == "unknown" and not is_compatible:  # as after a stream that ended early
        usage = usage._replace(finish_reason=ERROR)
    sent = json.dumps({**call.request, "messages": None}).lower().replace("_", "") if call else None
    unsent = [name for name in _SAMPLING if sent and name in fields and f'"{name.replace("_", "")}"' not in sent]
    return Reply(text, usage._replace(left_out=",".join(unsent) or None))


def following_our_rules(model: Model, server: Server, settings: Settings, unlogged: Mapping[str, Any]) -> Model:
    """A copy of a model that tries each request until ``server`` is content.

    Its output says how that ended, and has the tokens of every try. ``unlogged`` are options that may hold a key.
    """
    model = copy.copy(model)
    api = model.api = copy.copy(model.api)
    send = api.generate
    if hasattr(api, "on_response"):  # it speaks OpenAI's protocol
        api.on_response = partial(_raise_any_failure, api.on_response)
        api.chat_choices_from_completion = partial(_with_plain_content, api.chat_choices_from_completion)

    async def try_once(
        fields: Mapping[str, Any], config: GenerateConfig, **request: Any
    ) -> tuple[Any, Reply | ServerError]:
        negotiated = {name: as_config(fields).get(name) for name in ("max_tokens", "temperature", "extra_body")}
        tried = config.model_copy(update=negotiated | {"extra_headers": unlogged.get("extra_headers")})
        tried.max_tokens = tried.max_tokens or (None if is_own_server(model) else api.max_tokens_for_config(tried))
        try:
            with anyio.fail_after(None if config.batch else unlogged.get("timeout") or TIMEOUT):
                sent = await send(**request, config=tried)
        except Exception as error:  # each vendor's client has its own
            return None, as_server_error(error)
        output, call = sent if isinstance(sent, tuple) else (sent, None)
        if isinstance(output, Exception):
            return None, as_server_error(output)
        return output, _outcome(output, call, fields, bool(request["tools"]) and request["tool_choice"] != "none")

    async def generate(config: GenerateConfig, **request: Any) -> tuple[ModelOutput, ModelCall]:
        attempts, output = Attempts(server, settings, store().get(ROW_KEY)), None
        while not attempts.reply:
            output, outcome = await try_once(attempts.fields, config, **request)
            await anyio.sleep(attempts.after(outcome))
        usage = attempts.reply.usage
        if not output or not output.choices or attempts.reply.failure:
            output = ModelOutput.from_content(model.name, "", "unknown")
        output.metadata = {**(output.metadata or {}), LOG_KEY: usage.known()}
        read, written = usage.input_tokens or 0, usage.output_tokens or 0
        billed = ModelUsage(input_tokens=read, output_tokens=written, total_tokens=read + written)
        if not output.usage or output.usage.total_tokens != billed.total_tokens:
            output.usage = billed.model_copy(update={"reasoning_tokens": usage.reasoning_tokens})
        # Inspect's own record of the call would have the server's error whole, with any key in it.
        return output, ModelCall.create(without_keys(attempts.fields), {"finish_reason": usage.finish_reason})

    api.generate = generate
    return model
