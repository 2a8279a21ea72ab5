"""One request to an OpenAI-compatible server, and what to make of its errors."""

import base64
import re
import threading
from collections.abc import Mapping, Sequence
from typing import Any

import openai
from loguru import logger

from vgcure_dataset import VGCureError
from vgcure_dataset.analysis.endings import OUT_OF_TOKENS, Usage
from vgcure_dataset.analysis.logs import Attempt
from vgcure_dataset.errors import first_line

MOST_FAILURES = 100  # in a row
MOST_UNANSWERED = 10  # connections in a row

# How a server's refusal of each of our default settings can be recognised.
_COMPLAINTS = {
    "repetition_penalty": r"repetition_penalty",
    "temperature": r"temperature",
    "max_tokens": r"max_\w*tokens|context (?:length|window|size)|max_model_len",
}
_OUT_OF_TOKENS = (OUT_OF_TOKENS, "max_tokens")


def messages(system: str | None, pngs: Sequence[bytes], text: str) -> list[dict[str, Any]]:
    urls = [f"data:image/png;base64,{base64.b64encode(png).decode()}" for png in pngs]
    content = [*({"type": "image_url", "image_url": {"url": url}} for url in urls), {"type": "text", "text": text}]
    return [*([{"role": "system", "content": system}] if system else []), {"role": "user", "content": content}]


def _attempt(response: Any) -> Attempt:
    choice, usage = response.choices[0], response.usage
    content = choice.message.content or ""
    text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
    reason = str(choice.finish_reason or "").lower() or None
    reasoning = getattr(getattr(usage, "completion_tokens_details", None), "reasoning_tokens", None)
    counts = [getattr(usage, name, None) for name in ("prompt_tokens", "completion_tokens")]
    if reason in ("error", "abort"):
        raise ValueError(f"the server ended the reply with {reason!r}")
    return Attempt(text, Usage(counts[0], counts[1], reasoning, OUT_OF_TOKENS if reason in _OUT_OF_TOKENS else reason))


class Server:
    """A model behind an API. Any number of threads may ask it."""

    def __init__(self, model: str, base_url: str | None, key: str, max_retries: int, timeout: float) -> None:
        self.model, self._key = model, key
        self._client = openai.OpenAI(base_url=base_url, api_key=key, max_retries=max_retries, timeout=timeout)
        self.address = re.sub(
            r"//[^/]*@|\?.*", lambda part: "//" * part[0].startswith("//"), str(self._client.base_url)
        )
        self.has_worked = False
        self._renamed: dict[str, str | None] = {}  # our settings that it takes under another name, or not at all
        self._answered = False
        self._failures = self._unanswered = 0
        self._lock = threading.Lock()

    def _said(self, error: Exception) -> str:
        return first_line(ValueError(str(error).replace(self._key, "[key]") if len(self._key) > 4 else error))

    def _adapt(self, complaint: str, sent: Mapping[str, Any], optional: Sequence[str]) -> bool:
        """Change a setting that the server refuses, for this and all later requests; False if that cannot help."""
        if "max_tokens" in sent and re.search(r"(?i)use\W+max_completion_tokens", complaint):
            self._renamed["max_tokens"] = "max_completion_tokens"
            return True
        left = [name for name in optional if self._renamed.get(name, name) in sent]
        named = [name for name in left if re.search(_COMPLAINTS[name], complaint, re.I)]
        # The penalty is not in OpenAI's interface, and some servers refuse it without saying so.
        for name in named or [name for name in left if name == "repetition_penalty" and not self._answered]:
            logger.warning(f"The server refused a request, so {name} is now left to it.")
            self._renamed[name] = None
            return True
        return False

    def _send(self, turns: Any, settings: Mapping[str, Any], optional: Sequence[str]) -> Attempt:
        def as_it_takes_them() -> dict[str, Any]:
            return {new: value for name, value in settings.items() if (new := self._renamed.get(name, name))}

        while True:
            sent = as_it_takes_them()
            try:
                return _attempt(self._client.chat.completions.create(model=self.model, messages=turns, extra_body=sent))
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                if sent == as_it_takes_them() and not self._adapt(str(error), sent, optional):  # or another has
                    raise

    def _stop_if_hopeless(self, error: Exception) -> None:
        said, again = self._said(error), "then run the command again; the replies so far are saved"
        if isinstance(error, openai.AuthenticationError) or (
            isinstance(error, openai.PermissionDeniedError) and not self._answered
        ):
            raise VGCureError(f"{self.address} refused the key ({said}); set OPENAI_API_KEY to a good one.")
        if isinstance(error, openai.NotFoundError):
            raise VGCureError(f"{self.address} has no model {self.model} ({said}); check model= and base_url=.")
        self._failures += 1
        if isinstance(error, openai.APIConnectionError) and not isinstance(error, openai.APITimeoutError):
            self._unanswered += 1
            if not self._answered or self._unanswered >= MOST_UNANSWERED:
                raise VGCureError(f"No server answers at {self.address}; start it or correct base_url=, {again}.")
        is_refused = isinstance(error, openai.BadRequestError | openai.UnprocessableEntityError | AttributeError)
        if is_refused and not (self._answered or self.has_worked):
            raise VGCureError(f"{self.address} refused the first request to {self.model} ({said}); check --model_args.")
        if self._failures >= MOST_FAILURES:
            raise VGCureError(f"{self._failures} requests in a row failed ({said}); see to the server, {again}.")
        if self._failures == 1:
            logger.warning(f"A request failed ({said}). Running the command again will send only those that did.")

    def ask(self, turns: Any, settings: Mapping[str, Any], optional: Sequence[str]) -> Attempt:
        """The reply, with no text if the request failed. ``optional`` settings are dropped if the server refuses them.

        Raises:
            VGCureError: If other requests would fare no better.
        """
        try:
            reply = self._send(turns, settings, optional)
        except (openai.OpenAIError, ValueError, LookupError, TypeError, AttributeError) as error:  # or an odd body
            with self._lock:
                self._stop_if_hopeless(error)
            return Attempt(None)
        self._answered, self._failures, self._unanswered = True, 0, 0
        return reply
