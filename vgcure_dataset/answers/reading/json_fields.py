"""The fields of a JSON object in a reply, even one with single quotes, bare names or no end."""

import json
import re
from typing import NamedTuple

from .declarations import up_to_closing_bracket
from .prose import CUT, any_of

MOST_FIELDS = 60

_OPENING = re.compile(r"""\{\s{0,40}["'][^"'\n]{1,60}["'] ?:""")
_KEY = re.compile(r"""["']([^"'\n]{1,60})["'] ?:\s*""")
_EXPLAINING = re.compile(
    any_of(
        r"reason\w*, expla\w+, notes?, comments?, evidence, justification, rationale, analysis, thoughts?, thinking,"
        r"steps?, working, details?, description, confidence, observations?, question, rejected, alternatives?,"
        r"candidates?, considered, method"
    )
)
_ANSWERING = re.compile(
    r"(?:final |generated )?"
    r"(?:answers?|result|response|output|verdict|label|solution|prediction|reply|value|content|text)"
)


class Field(NamedTuple):
    """One key of a JSON object, and its value."""

    key: str  # as lower-case words
    value: str  # as text: a string without its quotes, anything else as JSON

    @property
    def is_the_answer(self) -> bool:
        return bool(_ANSWERING.fullmatch(self.key))


class JsonObject(NamedTuple):
    fields: list[Field]  # less those that only explain
    start: int
    end: int


def lone_number(value: str) -> int | None:
    """The number that is all of a field's value. It may stand in a list, as the VNA authors' prompts ask."""
    match = re.fullmatch(r"[\[\s\"]*(\d{1,9})[\]\s\"]*", value)
    return int(match[1]) if match else None


def _value(text: str) -> tuple[str, int]:
    """The value that ``text`` starts with, and how many characters it takes."""
    try:
        value, length = json.JSONDecoder(strict=False).raw_decode(text)
        may_go_on = text[length : length + 1] == CUT and isinstance(value, int | float)
        if re.match(r" ?(?:or\b|[/|])", text[length:]):  # a template, such as "yes" or "no"
            return "", length
        if not may_go_on:
            return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False), length
    except (ValueError, RecursionError):
        pass
    if text.startswith("["):
        listing = text[: len(up_to_closing_bracket(text[1:])) + 2]
        return listing, len(listing)
    loose = re.match(r"""(?:'[^'\n]*'|"[^"]*"?|[^,}\n]*)""", text)
    return (loose[0].strip("\"'"), loose.end()) if loose else ("", 0)


def _fields(body: str) -> list[Field]:
    """An object's fields in order, with those of any object inside it."""
    found: list[Field] = []
    position, parent = 0, ""
    for _ in range(MOST_FIELDS):
        key = _KEY.search(body, position)
        if key is None:
            break
        words = " ".join(re.split(r"[\s_-]+|(?<=[a-z])(?=[A-Z])", key[1])).lower().strip()
        value, length = _value(body[key.end() :])
        is_object = body.startswith("{", key.end())
        explains = _EXPLAINING.search(words) and not (is_object and words.endswith("analysis"))
        position = key.end() + (0 if is_object and not explains else length)
        if is_object:
            parent = words
        elif not explains:
            found.append(Field(f"{parent} {words}".strip() if words in ("count", "total") else words, value))
    return found


def last_object(reply: str) -> JsonObject | None:
    """The last JSON object that is not inside another, or inside a list.

    >>> last_object("Here: {'reason': 'I counted', 'nodeCount': 12").fields
    [Field(key='node count', value='12')]
    """
    start = end = 0
    while opening := _OPENING.search(reply, end):
        start = opening.start()
        end = min(len(reply), start + len(up_to_closing_bracket(reply[start + 1 :])) + 2)
    is_in_a_list = reply[:start].rstrip().endswith(("},", "[")) and reply[end:].lstrip().startswith("]")
    if not end or is_in_a_list:
        return None
    return JsonObject(_fields(reply[start:end]), start, end)
