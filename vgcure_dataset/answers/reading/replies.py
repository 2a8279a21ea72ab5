"""What all parsers share: dropping reasoning and markup, and finding a declared answer."""

import json
import re
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")

FAILED = "[LMMS_EVAL_REQUEST_FAILED"
LONGEST = 30_000  # characters read from each end of a reply, once its reasoning is dropped

_THINKING = r"(?:think|thinking|thought|reasoning|analysis)"
_OPENS = re.compile(rf"<{_THINKING}>|\[think\]|◁think▷", re.I)
_CLOSES = re.compile(rf"</{_THINKING}>|\[/think\]|◁/think▷", re.I)
_MARKUP = re.compile(r"```[a-z]*|[*`$]|\\[()\[\],;!]|\\left(?!a)|\\right(?!a)|<\|\w+\|>|</s>|(?<!\w)_+|_+(?!\w)")
_TEX_TEXT = re.compile(r"\\(?:text|textbf|mathrm|mathbf|texttt)\s*\{([^{}]*)\}")
_MARKER = re.compile(
    r"""(?P<tag><answer>)
      | (?P<box>\\boxed\s*\{)
      | (?P<field>["'](?:final[_ ])?(?:answer|result|verdict|label)["']\s*:)
      | (?P<label>\b(?:answer|solution|verdict|result|conclusion)\s*(?:is\s*)?[:=：]
                 | ^(?:final\ )?(?:answer|verdict)\ [-–—]\ )
      | (?P<heading>^[\#\ ]*(?:final\ )?answer\ *$)
      | (?P<phrase>\banswer\s+(?:to\ [^.\n]{1,30}?\ )?(?:is|would\ be|must\ be|should\ be)\b(?!\s+not\b))""",
    re.I | re.X | re.M,
)
CONCLUDING = re.compile(
    r"\b(?:so|thus|therefore|hence|overall|in total|altogether|finally|actually|in conclusion|correction)\b", re.I
)
REFUSAL = re.compile(
    r"\b(?:can ?not|can't|unable to|not possible to|impossible to|don't|do not)\s+(?:be\s+)?"
    r"(?:tell|determine|view|see the (?:image|picture)|know|verif|say|answer|read|count|confirm)|\bnot sure\b",
    re.I,
)


def without_reasoning(reply: str) -> str:
    """The reply outside its reasoning blocks; empty if one is left open."""
    kept, position = [], 0
    for closing in _CLOSES.finditer(reply):
        if opening := _OPENS.search(reply, position, closing.start()):
            kept.append(reply[position : opening.start()])
        else:  # the chat template opened the block
            kept.clear()
        position = closing.end()
    if _OPENS.search(reply, position):
        return ""
    text = "\n".join([*kept, reply[position:]]).strip()
    return text if len(text) <= 2 * LONGEST else f"{text[:LONGEST]}\n\n{text[-LONGEST:]}"


def without_markup(text: str) -> str:
    text = re.sub(r"(?m)^( ?)\* ", r"\1- ", re.sub(r"[^\S\n]+", " ", text.replace("’", "'")))
    text = _MARKUP.sub("", _TEX_TEXT.sub(r"\1", text)).replace("\\{", "{").replace("\\}", "}")
    return re.sub(r"\n\s*\n\s*", "\n\n", text).strip()


def json_at(text: str) -> Any:
    """The JSON value that ``text`` starts with. Raises ``ValueError`` if there is none."""
    try:
        return json.JSONDecoder(strict=False).raw_decode(text.lstrip())[0]
    except RecursionError as error:
        raise ValueError("nested too deeply") from error


def _braced(text: str) -> str:
    depth = 1
    for brace in re.finditer(r"[{}]", text):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return text[: brace.start()]
    return text


def _declared(marker: re.Match[str], rest: str) -> str:
    if marker["tag"]:
        return re.split(r"</answer>", rest, maxsplit=1, flags=re.I)[0]
    if marker["box"]:
        return _braced(rest)
    if marker["field"]:
        try:
            value = json_at(rest)
        except ValueError:
            return re.split(r""",\s*["']\w+["']\s*:""", _braced(rest), maxsplit=1)[0].strip().strip("\"'")
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return rest


def read_declared(text: str, read: Callable[[str], T | None]) -> T | None:
    """Apply ``read`` to the last declaration that holds an answer or, if none is made, to the whole text."""
    explicit = False
    for marker in reversed(list(_MARKER.finditer(text))[-8:]):
        declared = _declared(marker, text[marker.end() :]).strip().lstrip(":").strip()
        if (answer := read(declared)) is not None:
            return answer
        # "The answer is below" declares nothing, but "Answer: 11 or 12" must not fall back to the working.
        if declared and not marker["phrase"]:
            if re.search(r"\bor\b", declared) or REFUSAL.search(declared):
                return None
            explicit = explicit or not re.match(r"result|conclusion|solution", marker[0], re.I)
    return None if explicit else read(text)


def sentences(text: str) -> list[str]:
    return [part for part in re.split(r"(?<=[.!?;])\s+|\n", text) if part.strip()]
