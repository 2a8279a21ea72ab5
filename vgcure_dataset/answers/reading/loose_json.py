"""JSON as models write it: with single quotes or none, round brackets, a lost comma, or no end.

Libraries that repair JSON close a name that was cut off, and so make an edge that the model did not give.
"""

import json
import re
from contextlib import suppress
from typing import Any

DEEPEST = 20
_CLOSING = {"[": "]", "(": ")", "{": "}"}
_BETWEEN = re.compile(r"(?:[\s,]++|//[^\n]*|#[ \t][^\n]*|\.{3}(?=\s*[,\]}]))*+")
_ENDS_AN_ITEM = r"""(?=[ \t]*+(?:[,:\])}\n]|//|\Z)|[ \t]++["'][^"',\s])"""
_QUOTED = re.compile(
    rf"""(?:"((?:\\.|[^\\\n]){{0,600}}?)"|'((?:\\.|[^\\\n']|\b'\b){{0,600}}+)'|“(.{{0,600}}?)”){_ENDS_AN_ITEM}"""
)
_BARE = re.compile(r"(?:\[[^\[\]\n]{0,100}\]|\([^()\n]{0,100}\)|\{[^{}\n]{0,100}\}|[^,\[\](){}\n])*+")
_KEY = re.compile(r"[\w ]{1,60}(?=:)")
_COLON = re.compile(r"\s*:\s*")


def _unquoted(text: str) -> str:
    with suppress(ValueError):
        return json.loads(f'"{text}"', strict=False) if "\\" in text else text
    return re.sub(r"""\\(["'])""", r"\1", text)


class _Parser:
    def __init__(self, text: str, position: int) -> None:
        self.text, self.position = text, position

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.position):
            self.position = match.end()
        return match

    def scalar(self, is_key: bool) -> str | None:
        if quoted := self.take(_QUOTED):
            return _unquoted(quoted[quoted.lastindex or 0])
        bare = (is_key and self.take(_KEY)) or self.take(_BARE)
        text = bare[0].strip().strip('"') if bare else ""
        return None if text in ("null", "None") else text

    def container(self, depth: int) -> Any:
        """A list or an object. If it was cut off, it keeps only the lists and objects that are in it."""
        is_object = self.text[self.position] == "{"
        self.position += 1
        items: list[tuple[str, Any]] = []
        while self.take(_BETWEEN) and self.position < len(self.text):
            sign = self.text[self.position]
            holds_text = bool(items) and not isinstance(items[-1][1], list | dict)
            starts_the_next = is_object and sign == "{" and holds_text
            starts_the_next |= not is_object and sign in "[(" and holds_text and self.starts_a_line()
            if sign in "])}" or starts_the_next:
                self.position += not starts_the_next
                break
            key = ""
            if is_object and sign not in _CLOSING:
                key = self.scalar(is_key=True) or ""
                if not self.take(_COLON):
                    continue
            if self.text[self.position : self.position + 1] not in _CLOSING:
                items.append((key, self.scalar(is_key=False)))
            elif depth < DEEPEST:
                items.append((key, self.container(depth + 1)))
            else:
                self.position = len(self.text)
        else:
            items = [(key, value) for key, value in items if value and isinstance(value, list | dict)]
        return dict(items) if is_object else [value for _, value in items]

    def starts_a_line(self) -> bool:
        return self.text[max(0, self.position - 40) : self.position].rstrip(" \t").endswith("\n")


def loose_json(text: str, start: int) -> tuple[Any, int]:
    """The list or object that opens at ``start``, and where it ends.

    >>> loose_json("[('a', 'b'), [c, d (e)], ['f', 'g", 0)
    ([['a', 'b'], ['c', 'd (e)']], 33)
    """
    with suppress(ValueError, RecursionError):
        value, length = json.JSONDecoder(strict=False).raw_decode(text[start:])
        return value, start + length
    parser = _Parser(text, start)
    return parser.container(0), parser.position
