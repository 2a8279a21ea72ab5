"""Finding whole names in a reply.

Each name becomes a token such as ``⟦3⟧``. After that, one grammar reads ``E7``, ``Q`` and
``Princeton, New Jersey`` alike, and no name can be mistaken for a number or for punctuation.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from ...core.row import Row, drawn
from .replies import json_at, without_markup

TOKEN = r"⟦\d+⟧"
_ARTICLE = r"(?:the|an?) "
_PLACEHOLDER = re.compile(r"(?:entity|relation|node|name) ?\d*|[.…]*|etc\.?|none|null|n/a", re.I)
_PUNCTUATION = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "—": "-", "_": " "})


def _fold_character(char: str) -> str:
    plain = unicodedata.normalize("NFKD", char)[0].lower().translate(_PUNCTUATION)
    return {"ø": "o", "ł": "l", "đ": "d", "ı": "i"}.get(plain, plain[0])


def _fold(text: str) -> str:
    """Lower case without accents, one character for each, so that positions carry over."""
    return text.lower().replace("_", " ") if text.isascii() else "".join(map(_fold_character, text))


def normal(name: str) -> str:
    """What is left of a name when case, accents, spacing and a leading article are ignored."""
    folded = " ".join(_fold(unicodedata.normalize("NFC", name)).split())
    return re.sub(rf"^{_ARTICLE}(?=\S)", "", folded)


@lru_cache(maxsize=256)
def _matcher(names: tuple[str, ...]) -> tuple[re.Pattern[str], dict[str, list[str]]]:
    by_normal: dict[str, list[str]] = {}
    for name in names:
        by_normal.setdefault(normal(name), []).append(name)
    options = [
        # "a b" is two one-letter names, not an article and a name.
        (f"(?:{_ARTICLE})?" if len(key) > 1 else "") + re.escape(key).replace(r"\ ", r"\s+").replace('"', r'\\?"')
        for key in sorted(by_normal, key=len, reverse=True)
    ]
    return re.compile(rf"(?<!\w)(?<!\w')(?:{'|'.join(options) or '(?!)'})(?!\w)"), by_normal


class Vocabulary:
    """The names of one kind that a reply may use: any ``E<number>`` (or other ``prefix``), or a given list."""

    def __init__(self, prefix: str = "E", names: Iterable[str] | None = None) -> None:
        listed = tuple(names or ())
        self.numbered = all(re.fullmatch(rf"{prefix}[1-9]\d*", name) for name in listed)
        self.prefix, self.listed = prefix, listed
        self._used: list[str] = []

    def token(self, name: str) -> str:
        if name not in self._used:
            self._used.append(name)
        return f"⟦{self._used.index(name)}⟧"

    def names(self, encoded: str) -> list[str]:
        """The names of the tokens in some text, in order."""
        return [self._used[int(number)] for number in re.findall(r"⟦(\d+)⟧", encoded)]

    def resolve(self, item: str) -> str:
        """The known name that a whole list item spells, or else the item itself."""
        known = _matcher(self.listed)[1].get(normal(item), [])
        return known[0] if len(known) == 1 else item.strip()

    def encode(self, text: str) -> str:
        text = text.replace("⟦", "[").replace("⟧", "]")
        if self.numbered:
            pattern = rf"(?<![^\W_]){self.prefix}(?:_?(\d{{1,6}})|_\{{(\d{{1,6}})\}})(?![^\W_])"
            return re.sub(pattern, lambda m: self.token(self.prefix + (m[1] or m[2])), text, flags=re.I)
        text = unicodedata.normalize("NFC", text)
        pieces, position = [], 0
        for match in _matcher(self.listed)[0].finditer(_fold(text)):
            typed = text[match.start() : match.end()].replace('\\"', '"')
            if not _is_ordinary_word(typed, text, match.start(), match.end()):
                pieces += [text[position : match.start()], self.token(self.resolve(typed))]
                position = match.end()
        return "".join([*pieces, text[position:]])

    def items(self, listing: str) -> list[str]:
        """The names in a comma-separated listing. An item that is not in the picture counts, and is wrong."""
        if self.numbered:
            return self.names(listing)
        found = []
        for item in re.findall(r'\s*"[^"]*"|[^,;\n]+', listing):
            item = re.sub(r"^and ", "", item.strip()).strip("\"'. ")
            if re.fullmatch(rf"(?:(?:node|student) )?(?:{TOKEN}(?:\W|and)*)+(?:\([^()]*\))?", item, re.I):
                found += self.names(re.sub(r"\(.*", "", item))
            elif not _PLACEHOLDER.fullmatch(item):
                found.append(re.sub(TOKEN, lambda token: self.names(token[0])[0], item))
        return found


def _is_ordinary_word(typed: str, text: str, start: int, end: int) -> bool:
    """Whether a match is the article "a", the pronoun "I", or a word of the reply's own frame."""
    after = text[end : end + 12]
    if typed in ("a", "A", "I", "i"):
        return bool(re.match(r"'| (?!(?:is|and|or|are|has|to|by|via|with|through|only)\b)[a-z]{2}", after))
    if typed.lower() in ("answer", "yes", "no", "node", "nodes", "path", "and", "is", "are", "of", "to"):
        return not re.search(r"[\[,>]\s*[\"']?$", text[max(0, start - 4) : start]) and text.strip() != typed
    return False


def node_names(row: Row) -> Vocabulary:
    graph = drawn(row)
    return Vocabulary("E", graph["nodes"] if graph else None)


def relations_in(row: Row) -> list[str]:
    graph = drawn(row)
    return list(dict.fromkeys(relation for _, relation, _ in graph["edges"])) if graph else []


def encoded(reply: str, vocabulary: Vocabulary) -> str:
    """The reply with names as tokens. Names go first, as they may hold what looks like markup."""
    if not vocabulary.numbered:
        reply = re.sub(r"(?:\\u[0-9a-fA-F]{4})+", lambda match: json_at(f'"{match[0]}"'), reply)
    return without_markup(vocabulary.encode(reply))
