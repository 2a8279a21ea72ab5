"""The reply inside whatever was saved of it: its text, or an API's message, completion or line of batch output."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from ..core.reply import EMPTY, ERROR, FINISHED, MISFILED, OUT_OF_TOKENS, REFUSED, TOOL_CALL, Reply, Usage

# Each vendor's words for how a reply ended. Any others mean that it finished.
FINISH_REASONS = {
    **dict.fromkeys(("length", "max_tokens", "max_output_tokens", "model_length"), OUT_OF_TOKENS),
    "model_context_window_exceeded": OUT_OF_TOKENS,
    **dict.fromkeys(("content_filter", "refusal", "safety", "recitation", "prohibited_content"), REFUSED),
    **dict.fromkeys(("tool_calls", "tool_use", "function_call"), TOOL_CALL),
    **dict.fromkeys(("error", "abort", "cancelled", "insufficient_system_resource"), ERROR),
}
_WRAPPERS = ("response", "body", "message", "answer", "text")  # keys under which the reply is one level down
_NAME = re.compile(r"[^\[\]\n:]{0,60}")  # an item of a list that is an answer, and is no reply of its own


class NotAReply(ValueError):
    """The message says what the value is instead."""


def error_words(body: Any) -> str:
    """The message in an error's body. Gemini's is in a list, and OpenRouter passes its provider's on as ``raw``."""
    if isinstance(body, list):
        return " ".join(map(error_words, body))
    if not isinstance(body, Mapping):
        return str(body or "")
    parts = (body.get("error"), body.get("message") or body.get("detail"), (body.get("metadata") or {}).get("raw"))
    return " ".join(filter(None, map(error_words, parts)))


def _usage(body: Mapping[str, Any], finish_reason: str | None) -> Usage:
    counts = body.get("usage") or {}
    read = counts.get("prompt_tokens", counts.get("input_tokens"))
    written = counts.get("completion_tokens", counts.get("output_tokens"))
    details = counts.get("completion_tokens_details") or counts.get("output_tokens_details") or {}
    reasoning = details.get("reasoning_tokens")
    if read is not None and (thinking := (counts.get("total_tokens") or 0) - read - (written or 0)) > 0:
        written, reasoning = (written or 0) + thinking, thinking  # Gemini counts its thinking only in the total
    return Usage(read, written, reasoning, finish_reason)


def _blocks(content: Any) -> list[Mapping[str, Any]]:
    """A message's content as blocks. OpenAI's Responses have messages among them."""
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [inner for one in content or () for inner in (_blocks(one["content"]) if "role" in one else [one])]


def _of_message(message: Mapping[str, Any], ending: object, body: Mapping[str, Any]) -> Reply:
    blocks = _blocks(message.get("content"))
    kinds = {block["type"] for block in blocks}
    text = "".join(block["text"] for block in blocks if block["type"] in ("text", "output_text"))
    reason = FINISH_REASONS.get(str(ending).lower(), FINISHED) if ending else None
    if message.get("refusal") or "refusal" in kinds:
        reason = REFUSED
    elif not text.strip() and reason in (FINISHED, None):
        text = message.get("reasoning_content") or message.get("reasoning") or ""
        is_tool_call = message.get("tool_calls") or kinds & {"tool_use", "function_call"}
        reason = TOOL_CALL if is_tool_call else MISFILED if text.strip() else EMPTY
    return Reply(text, _usage(body, reason))


def _of_object(value: Mapping[str, Any]) -> Reply:
    is_bad_status = value.get("status_code", 200) != 200
    if value.get("error") or is_bad_status or value.get("type") in ("errored", "canceled", "expired"):
        return Reply.failed()
    if "choices" in value:  # OpenAI's chat completion
        if len(value["choices"] or ()) != 1:
            return _several(len(value["choices"])) if value["choices"] else Reply.failed(EMPTY)
        choice = value["choices"][0]
        message = choice.get("message") or {"content": choice.get("text")}
        return Reply.failed() if choice.get("error") else _of_message(message, choice.get("finish_reason"), value)
    if "content" in value:  # a message, or Anthropic's whole response
        return _of_message(value, value.get("stop_reason"), value)
    if isinstance(value.get("output"), list):  # OpenAI's Responses
        return _of_message({"content": value["output"]}, (value.get("incomplete_details") or {}).get("reason"), value)
    if key := next((key for key in _WRAPPERS if key in value), None):
        text, usage = reply = reply_in(value[key])
        ending = OUT_OF_TOKENS if value.get("cut_off") else FINISH_REASONS.get(str(value.get("finish_reason")).lower())
        return Reply(text or "", usage._replace(finish_reason=ending)) if ending else reply
    raise NotAReply(f"an object with the keys {', '.join(map(str, value))[:80] or 'none'}")


def _several(count: int) -> Reply:
    raise NotAReply(f"{count} replies")


def _of_list(items: Sequence[Any]) -> Reply:
    if not any(isinstance(item, Mapping) for item in items):
        if all(not isinstance(item, str) or _NAME.fullmatch(item) for item in items) and not _is_one_text(items):
            return Reply(json.dumps(items, ensure_ascii=False, default=str))  # the answer itself
        return reply_in(items[0]) if len(items) == 1 else _several(len(items))
    if "role" in items[-1]:  # a conversation
        return reply_in(items[-1]) if items[-1]["role"] == "assistant" else Reply.failed(EMPTY)
    if all("type" in item for item in items):
        return _of_message({"content": items}, None, {})
    return reply_in(items[0]) if len(items) == 1 else _several(len(items))


def _is_one_text(items: Sequence[Any]) -> bool:
    return len(items) == 1 and isinstance(items[0], str)


def reply_in(value: object) -> Reply:
    """The text and the ending of a reply. Raises ``NotAReply`` for a value of no known form.

    >>> reply_in({"content": [{"type": "thinking", "thinking": "8?"}, {"type": "text", "text": "9"}]}).text
    '9'
    >>> reply_in(["E1", "E6"]).text
    '["E1", "E6"]'
    """
    if isinstance(value, str):
        return Reply(value)
    if value is None or (isinstance(value, float) and math.isnan(value)):  # as pandas has a reply that is missing
        return Reply(None)
    if hasattr(value, "model_dump"):  # as the vendors' clients give it
        value = value.model_dump()
    elif hasattr(value, "tolist"):  # NumPy's
        value = value.tolist()
    if isinstance(value, Mapping):
        return _of_object(value)
    if isinstance(value, list | tuple):
        return _of_list(value)
    if isinstance(value, int | float):
        return Reply(json.dumps(value))
    raise NotAReply(f"a {type(value).__name__}")
