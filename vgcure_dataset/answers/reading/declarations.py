"""The places where a reply says that it is giving its answer."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .prose import SUPPOSING

MOST_TRIED = 8  # of a reply's last markers

_NOT_INSIDE_A_PHRASE = r"""(?<![a-z"'_])(?<!of the )(?<!to )"""  # "part of the answer:", "to answer:"
_TAG = r"(?:(?:final_)?answer|conclusion|solution|output|result|verdict)"
_BOLD = r"\*{0,3}"
_MARKERS = {
    "tag": rf"<{_TAG}>|<\|begin_of_(?:box|solution)\|>|<\|start_response\|>",
    "box": r"\\(?:boxed|fbox) ?\{",
    "label": rf"{_NOT_INSIDE_A_PHRASE}(?:answer|verdict|答案){_BOLD} ?(?:(?:is{_BOLD} ?)?[:=：]|[-–—] )",
    "heading": r"^[#* ]{0,8}(?:final )?answer[* ]{0,4}$",
    "weak_label": rf"{_NOT_INSIDE_A_PHRASE}(?:solution|result|conclusion|output|response){_BOLD} ?[:=]|(?<=\?\n)A:",
    "phrase": r"\banswer (?:to [^.\n]{1,30}? )?(?:is|would be|must be|should be)\b(?! not\b)",
}
_MARKER = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _MARKERS.items()), re.I | re.M)
_CLOSING_TAG = re.compile(rf"</{_TAG}>|<\|end_(?:of_\w{{1,9}}|response)\|>", re.I)


class Declaration(NamedTuple):
    text: str
    start: int  # of its marker
    end: int  # of its marker
    firm: bool  # "Answer:" always declares, while "the answer is" and "Result:" may be part of the working


def is_marker(token: str) -> bool:
    """Whether a special token opens or closes a declaration."""
    return bool(_MARKER.fullmatch(token) or _CLOSING_TAG.fullmatch(token))


def up_to_closing_bracket(text: str) -> str:
    """The text inside a bracket that opened just before it; all of it, if that never closes."""
    depth = 1
    for bracket in re.finditer(r"[{}\[\]]", text):
        depth += 1 if bracket[0] in "{[" else -1
        if depth == 0:
            return text[: bracket.start()]
    return text


def declarations(reply: str) -> Iterator[Declaration]:
    """A reply's declarations, the last first."""
    for marker in reversed(list(_MARKER.finditer(reply))[-MOST_TRIED:]):
        firm = marker.lastgroup not in ("weak_label", "phrase")
        lead_up = re.split(r"[.\n]", reply[max(0, marker.start() - 200) : marker.start()])[-1]
        if not firm and SUPPOSING.search(lead_up):
            continue  # "If both hold, the answer is True"
        text = reply[marker.end() :]
        text = up_to_closing_bracket(text) if marker["box"] else _CLOSING_TAG.split(text, maxsplit=1)[0]
        yield Declaration(text.lstrip(" \n*:").rstrip(), marker.start(), marker.end(), firm)
