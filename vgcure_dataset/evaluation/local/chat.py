"""From a question to a model's tokens, and from its tokens to a reply."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Any

from jinja2 import TemplateError

from ...answers.reading.declarations import is_marker
from ...answers.reading.reasoning import is_mark, left_open
from ...core.reply import FINISHED, OUT_OF_TOKENS, Reply, Usage

_SAID = "A-REPLY"


class Chat:
    """One model's chat template and special tokens.

    Attributes:
        system: A system message to put before each question.
        ends: The tokens that end a reply.
        opened: The start of a thought, if the template puts one before each reply.
    """

    def __init__(self, processor: Any, configured_ends: Any, template_options: Mapping[str, Any] | None = None) -> None:
        self.processor, self.tokenizer, self.template_options = processor, processor.tokenizer, template_options or {}
        self.system: str | None = None
        special = {i: token.content for i, token in self.tokenizer.added_tokens_decoder.items() if token.special}
        configured = configured_ends if isinstance(configured_ends, list | tuple) else [configured_ends]
        ends = [*configured, self.tokenizer.eos_token_id, self._end_of_turn(special)]
        self.ends = [token for token in dict.fromkeys(ends) if token is not None]
        # Readers need the marks round reasoning and answers, even where those are special tokens.
        self._hidden = {i for i, text in special.items() if not is_mark(text) and not is_marker(text)}
        self.opened = left_open(self.prompt(_SAID, 0).rpartition(_SAID)[2])

    def _rendered(self, turns: Sequence[tuple[str, str, int]], **options: bool) -> str:
        messages = [
            {"role": role, "content": [*[{"type": "image"}] * pictures, {"type": "text", "text": text}]}
            for role, text, pictures in turns
        ]
        return self.processor.apply_chat_template(messages, **options, **self.template_options)

    def _end_of_turn(self, special: Mapping[int, str]) -> int | None:
        """The token that the template puts after a reply, which the model's config may not name."""
        try:
            _, said, after = self._rendered([("user", "?", 0), ("assistant", _SAID, 0)]).rpartition(_SAID)
        except (TemplateError, TypeError):  # it takes a reply only in some other form
            return None
        first = next(iter(self.tokenizer.encode(after.strip(), add_special_tokens=False)), None)
        return first if said and first in special else None

    def prompt(self, text: str, pictures: int) -> str:
        system = [("system", self.system, 0)] if self.system else []
        return self._rendered([*system, ("user", text, pictures)], add_generation_prompt=True)

    def is_thinking(self, generated: Sequence[int]) -> bool:
        return bool(left_open(self.opened + self.tokenizer.decode(generated)))

    def reply(self, input_tokens: int, generated: Sequence[int]) -> Reply:
        said = list(takewhile(lambda token: token not in self.ends, generated))
        finished = len(said) < len(generated)
        usage = Usage(input_tokens, len(said) + finished, finish_reason=FINISHED if finished else OUT_OF_TOKENS)
        text = self.tokenizer.decode([token for token in said if token not in self._hidden])
        return Reply((self.opened + text).strip(), usage)
