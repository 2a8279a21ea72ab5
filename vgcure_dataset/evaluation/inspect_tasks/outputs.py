"""A model's output, as Inspect has it, turned into our reply."""

from collections.abc import Iterable

from inspect_ai.model import ContentReasoning, ContentText, ModelOutput, ModelUsage

from ...core.reply import TOO_LONG, Reply, Usage
from ..protocol import LOG_KEY
from ..responses import reply_in


def reply_of(output: ModelOutput, usages: Iterable[ModelUsage] = ()) -> Reply:
    """``usages`` are those of all of a sample's requests. ``sending`` has noted how the last one ended."""
    reply = _as_inspect_has_it(output, usages)
    if not (ours := (output.metadata or {}).get(LOG_KEY)):
        return reply
    ending = Usage.of(ours)
    return Reply(
        reply.text,
        reply.usage._replace(finish_reason=ending.finish_reason, budget=ending.budget, left_out=ending.left_out),
    )


def _as_inspect_has_it(output: ModelOutput, usages: Iterable[ModelUsage]) -> Reply:
    if output.error or not output.choices:
        return Reply.failed()
    if output.stop_reason == "model_length" and not output.usage:  # its text is then the server's error
        return Reply.failed(TOO_LONG)
    parts = output.message.content_list
    text = "".join(part.text for part in parts if isinstance(part, ContentText))
    thoughts = {
        part.internal: part.reasoning for part in parts if isinstance(part, ContentReasoning) and _is_plain(part)
    }
    message = {
        "content": f"<think>{thoughts['think']}</think>{text}" if "think" in thoughts else text,
        "reasoning": thoughts.get("reasoning_content") or thoughts.get("reasoning"),
        "refusal": any(isinstance(part, ContentText) and part.refusal for part in parts),
        "tool_calls": output.message.tool_calls,
    }
    completion = {"choices": [{"message": message, "finish_reason": output.stop_reason}]}
    return reply_in(completion | {"usage": _counts(sum(usages, ModelUsage()))})


def _is_plain(thought: ContentReasoning) -> bool:
    """Whether Inspect took it from a tag or a field of an OpenAI-compatible message, whose name it then keeps."""
    return isinstance(thought.internal, str)


def _counts(usage: ModelUsage) -> dict[str, object]:
    return {
        "input_tokens": usage.input_tokens
        + (usage.input_tokens_cache_read or 0)
        + (usage.input_tokens_cache_write or 0),
        "output_tokens": usage.output_tokens,
        "output_tokens_details": {"reasoning_tokens": usage.reasoning_tokens},
        "total_tokens": usage.total_tokens,
    }
