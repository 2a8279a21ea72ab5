"""Dropping the reasoning that a model marks as such."""

import re
from typing import NamedTuple


class ThoughtMarks(NamedTuple):
    """The patterns that open and close one family of models' reasoning."""

    models: str
    opens: str
    closes: str


_TAG = r"(?i:(?:seed:)?(?:think|thinking|thought|reasoning|analysis|scratchpad))"
MARKS = (
    ThoughtMarks("Qwen, DeepSeek, GLM, InternVL, Seed", rf"<{_TAG}>", rf"</{_TAG}>"),
    ThoughtMarks("Magistral", r"(?i:\[think\])", r"(?i:\[/think\])"),
    ThoughtMarks("Kimi", r"◁think▷", r"◁/think▷"),
    ThoughtMarks("gpt-oss", r"<\|channel\|> ?(?:analysis|commentary)", r"<\|channel\|> ?final(?:\s*<\|message\|>)?"),
    ThoughtMarks("gpt-oss, without its special tokens", r"\Aanalysis(?=[^\sa-z:,])", r"assistantfinal"),
    ThoughtMarks("Gemma", r"<\|channel>", r"<channel\|>"),
    ThoughtMarks("Gemma, with unnamed tokens", r"<unused94>", r"<unused95>"),
    ThoughtMarks("OpenThinker, Sky-T1", r"<\|begin_of_thought\|>", r"<\|end_of_thought\|>"),
    ThoughtMarks("Command", r"<\|START_THINKING\|>", r"<\|END_THINKING\|>"),
    ThoughtMarks("LLaVA-CoT", r"<(?:SUMMARY|CAPTION)>", r"</(?:SUMMARY|CAPTION)>"),
    ThoughtMarks("Granite", r"Here is my thought process:", r"Here is my response:"),
    ThoughtMarks("Apriel", r"Here are my reasoning steps:", r"\[BEGIN FINAL RESPONSE\]"),
)
OPENS = re.compile("|".join(marks.opens for marks in MARKS))
CLOSES = re.compile("|".join(marks.closes for marks in MARKS))
_SPEAKER = r"(?:Assistant|ASSISTANT|assistant|\AAI):"
_CLOSES_OR_ECHO = re.compile(rf"{CLOSES.pattern}|{_SPEAKER}")  # an echoed prompt's end
_EMPTY_TURN = re.compile(rf"\n{_SPEAKER}\Z")


def without_reasoning(reply: str) -> str:
    """The reply outside its reasoning; empty if a block is left open.

    >>> without_reasoning("<think>It may be 11.</think> 12")
    '12'
    """
    reply, kept, position = _EMPTY_TURN.sub("", reply.strip()), [], 0
    for closing in _CLOSES_OR_ECHO.finditer(reply):
        if opening := OPENS.search(reply, position, closing.start()):
            kept.append(reply[position : opening.start()])
        else:  # the prompt opened the block
            kept.clear()
        position = closing.end()
    if OPENS.search(reply, position):
        return ""
    return "\n".join([*kept, reply[position:]]).strip()


def is_mark(token: str) -> bool:
    """Whether a special token is one of the marks, or a part of one."""
    return token in ("<|channel|>", "<|message|>") or bool(OPENS.search(token) or CLOSES.search(token))


def left_open(text: str) -> str:
    """The end of a prompt, from the mark of any block that it opens and does not close; else nothing."""
    opening = next(reversed(list(OPENS.finditer(text))), None)
    return text[opening.start() :] if opening and not CLOSES.search(text, opening.end()) else ""


def closes_unopened_thought(reply: str) -> bool:
    """Whether a reply shows that the server's prompt opens a block of reasoning for it."""
    return "</think>" in reply and "<think>" not in reply


def as_thought(cut_off_reply: str) -> str:
    """Where the prompt opens a block, a reply that was cut off before it closed that is all reasoning."""
    return cut_off_reply if "think>" in cut_off_reply or not cut_off_reply else f"<think>{cut_off_reply}"
