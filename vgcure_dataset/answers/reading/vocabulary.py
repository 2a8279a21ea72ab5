"""Finding whole names in a reply.

Each name becomes a token: one private-use character. After that, one grammar reads ``E7``, ``Q`` and
``Princeton, New Jersey`` alike, and no name can be mistaken for a number or for punctuation.
"""

import json
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ...core.namesakes import shown
from ...core.row import Drawn, Row, drawn
from .prose import plain, unstyled, without_asides

Names = tuple[str, ...]

MOST_GRAPHS = 8192  # whose names are remembered, as each task of a run goes through them all again
MOST_NAMES, LONGEST_NAME = 500, 100  # that are taken from a reply
_SAMPLE_NAMES = ["X", "Y", "X", "Z"]  # with which a prompt shows the form of a list of edges
_FIRST_TOKEN = 0xF0000
TOKEN = "[\U000f0000-\U000ffffd]"
QUOTE_BY_A_NAME = rf"[\"'](?={TOKEN})|(?<={TOKEN})[\"']"
_ITEM = rf"(?:[\"']?{TOKEN}[\"']?|\"[^\"\n]*+\"|[^\[\],\n{TOKEN[1:-1]}]++)"  # a name, even an invented one
BARE_LIST = (  # [E1, E2], [[E1, E2], [E2, E3]], [] or E1, E2
    rf"(?:\[[\[(\s]*+(?:{_ITEM}(?:[\])\s]*+,[\[(\s]*+{_ITEM})*+)?[\]),\s]*(?<=\])|{TOKEN}(?:, ?{TOKEN})*+)"
)
_LETTER = re.compile(r"(?<![\w'])[A-Z](?!\w)")
_ARTICLE = r"(?:the|an?) "
PLACEHOLDER = re.compile(r"(?:entity|relation|node|name) ?\d*|\W*|etc\.?|none|null|n/a|no", re.I)
_PUNCTUATION = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "—": "-", "_": " "})
_SMALL_WORDS = ("a", "an", "the", "i")
_FRAME_WORDS = ("answer", "yes", "no", "node", "nodes", "path", "and", "is", "are", "of", "to")
_NAMED = re.compile(rf"(?:(?:node|student|relation|vertex) )?(?:{TOKEN}(?:[^\w(]|and)*+)++", re.I)


@lru_cache(maxsize=4096)
def _fold_character(char: str) -> str:
    bare = unicodedata.normalize("NFKD", char)[0].lower().translate(_PUNCTUATION)
    return {"ø": "o", "ł": "l", "đ": "d", "ı": "i"}.get(bare, bare[0])


def _fold(text: str) -> str:
    """Lower case without accents, one character for each, so that positions carry over."""
    return text.lower().replace("_", " ") if text.isascii() else "".join(map(_fold_character, text))


def normal(name: str) -> str:
    """What is left of a name when case, accents, spacing and a leading article are ignored."""
    folded = " ".join(_fold(unicodedata.normalize("NFC", name)).split())
    return re.sub(rf"^{_ARTICLE}(?=\S)", "", folded)


def _unspaced(name: str) -> str:
    return normal(name).replace(" ", "")


def _loose_pattern(name: str) -> str:
    """A name with any spacing. One of two letters is not split, as "a b" is more likely two names."""
    words = [(" ?" if len(word) > 2 else "").join(map(re.escape, word)) for word in name.split()]
    # Nor is "a b" an article and a name.
    return (f"(?:{_ARTICLE})?" if len(name) > 1 else "") + r"\s{0,9}".join(words).replace('"', r'\\?"')


class _Matcher(NamedTuple):
    exact: re.Pattern[str]  # for the text as it was typed
    loose: re.Pattern[str]  # for the folded text
    by_normal: dict[str, list[str]]


def _whole_words(options: Iterable[str]) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?<!\w')(?:{'|'.join(options) or '(?!)'})(?!\w)")


@lru_cache(maxsize=256)
def _matcher(names: tuple[str, ...]) -> _Matcher:
    by_normal: dict[str, list[str]] = {}
    for name in names:
        by_normal.setdefault(_unspaced(name), []).append(name)
    spellings = list(names)
    for name in names:  # "Paid?" may lose its end, but "No." must not become a word of the prose
        if (stem := name.rstrip(".?!:")) != name and len(stem) > 3 and _unspaced(stem) not in by_normal:
            by_normal[_unspaced(stem)] = [other for other in names if other.rstrip(".?!:") == stem]
            spellings.append(stem)
    loose = map(_loose_pattern, sorted(filter(None, map(normal, spellings)), key=len, reverse=True))
    exact = map(re.escape, sorted(filter(None, names), key=len, reverse=True))
    return _Matcher(_whole_words(exact), _whole_words(loose), by_normal)


def _is_ordinary_word(text: str, start: int, end: int) -> bool:
    """Whether a name, where it stands, is an article, the pronoun "I", or a word of the reply's own frame."""
    typed, before, after = text[start:end].lower(), text[max(0, start - 4) : start], text[end : end + 12]
    if typed in _SMALL_WORDS:
        return bool(re.match(r"'[a-z]| (?!(?:is|and|or|are|has|to|by|via|with|through|only)\b)[a-z]{2}", after))
    is_listed = re.search(r"(?:[\[({,>→]|--)\s*[\"']?$", before) or re.match(r"[\"']? ?(?:->|--|→)", after)
    return typed in _FRAME_WORDS and not is_listed and len(text) > end - start


@lru_cache(maxsize=MOST_GRAPHS)
def _are_numbered(prefix: str, names: Names) -> bool:
    return bool(re.fullmatch(rf"(?:{prefix}[1-9]\d*\n)*", "".join(f"{name}\n" for name in names)))


class Vocabulary:
    """The names of one kind that a reply may use: any ``E<number>`` (or other ``prefix``), or a given list."""

    def __init__(self, prefix: str = "E", names: Iterable[str] = ()) -> None:
        self.prefix, self.listed = prefix, tuple(names)
        self.numbered = _are_numbered(prefix, self.listed)
        self._is_lettered = bool(self.listed) and all(map(_LETTER.fullmatch, self.listed))
        self.of_relations = prefix == "R"
        self._tokens: dict[str, str] = {}
        self._names: list[str] = []

    def token(self, name: str) -> str:
        if name not in self._tokens:
            self._tokens[name] = chr(_FIRST_TOKEN + len(self._names))
            self._names.append(name)
        return self._tokens[name]

    def names(self, encoded: str) -> list[str]:
        """The names of the tokens in some text, in order."""
        return [self._names[ord(token) - _FIRST_TOKEN] for token in re.findall(TOKEN, encoded)]

    def found_in(self, text: str) -> set[str]:
        """The names in some text that is not yet encoded."""
        return set(self.names(self.encode(text)))

    def knows(self, name: str) -> bool:
        """Among tags or letters, any other such is a name too, though a wrong one."""
        if self.numbered:
            return name[:1] == self.prefix and name[1:].isdecimal()
        return bool(_LETTER.fullmatch(name)) if self._is_lettered else name in self.listed

    def or_listed_in(self, reply: str, question: str) -> "Vocabulary":
        """This vocabulary or, if a row has no graph and names of its own, whatever the reply puts in brackets."""
        if self.listed or self.found_in(question) or re.search(r"(?i)(?<![a-z])[ER]_?\{?\d", unstyled(reply)):
            return self
        names = [name for listing in re.findall(r"\[([^\[\]]*)\]", reply) for name in self.items(listing)]
        distinct = [name for name in dict.fromkeys(names) if len(name) <= LONGEST_NAME][:MOST_NAMES]
        return self if names == _SAMPLE_NAMES else Vocabulary(self.prefix, distinct)

    def _resolve(self, typed: str) -> str:
        """The name that was meant. Of near twins, such as "The Who" and "Who", only the closest will do."""
        twins = _matcher(self.listed).by_normal.get(_unspaced(typed), [])
        same_letters = [name for name in twins if name.casefold() == typed.casefold()]
        same_words = [name for name in twins if normal(name) == normal(typed)]
        if typed in twins:
            return typed
        return next((names[0] for names in (same_letters, same_words, twins) if len(names) == 1), typed)

    def _encode_listed(self, text: str) -> str:
        text = re.sub(r"(?:\\u[0-9a-fA-F]{4})+", lambda escape: json.loads(f'"{escape[0]}"'), text)
        text, matcher = unicodedata.normalize("NFC", re.sub(TOKEN, "?", text)), _matcher(self.listed)
        spans = {match.span() for match in (*matcher.exact.finditer(text), *matcher.loose.finditer(_fold(text)))}
        spans |= {letter.span() for letter in _LETTER.finditer(text)} if self._is_lettered else set()
        pieces, position = [], 0
        for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):  # leftmost, then longest
            if start >= position and not _is_ordinary_word(text, start, end):
                pieces += [text[position:start], self.token(self._resolve(text[start:end].replace('\\"', '"')))]
                position = end
        return "".join([*pieces, text[position:]])

    def encode(self, text: str) -> str:
        """The text with each name replaced by its token."""
        if not self.numbered:
            return self._encode_listed(text)
        # E7, e7, E_7 and TeX's E_{7}
        pattern = rf"(?<![A-Za-z0-9]){self.prefix}(?:_?(\d{{1,6}})|_\{{(\d{{1,6}})\}})(?![A-Za-z0-9])"
        text = re.sub(TOKEN, "?", unstyled(text))
        return re.sub(pattern, lambda name: self.token(self.prefix + (name[1] or name[2])), text, flags=re.I)

    def prepare(self, text: str) -> str:
        """Plain text with names as tokens. Names go first, as they may hold what looks like markup."""
        return plain(self.encode(text))

    def decode(self, encoded: str) -> str:
        return re.sub(TOKEN, lambda token: self.names(token[0])[0], encoded)

    def items(self, listing: str) -> list[str]:
        """The names in a comma-separated listing. An item that is not in the picture counts too, and is wrong.

        >>> vocabulary = Vocabulary()
        >>> vocabulary.items(vocabulary.encode("e1, node E_2 (via R3), Foo, etc."))
        ['E1', 'E2', 'Foo']
        """
        found = []
        for item in re.findall(r' ?"[^"\n]*"|[^,;\n]+', without_asides(listing)):
            item = re.sub(r"^(?:and|-) ", "", item.strip()).strip("\"'. ")
            if _NAMED.fullmatch(item) or (self.numbered and re.search(TOKEN, item)):
                found += self.names(item)
                found += re.findall(r"(?<=\band )[A-Z]\w*$", item)  # "E2 and Foo"
            elif not PLACEHOLDER.fullmatch(item):
                found.append(self.decode(item))
        return found


def _names_in(graph: Drawn | None) -> tuple[Names, Names]:
    if not graph:
        return (), ()
    nodes = tuple(dict.fromkeys(map(shown, graph["nodes"])))
    return nodes, tuple(dict.fromkeys(relation for _, relation, _ in graph["edges"]))


@lru_cache(maxsize=MOST_GRAPHS)
def _names_in_text(graph: str) -> tuple[Names, Names]:
    return _names_in(drawn({"graph": graph}))


def _names_of(row: Row) -> tuple[Names, Names]:
    """Those of its nodes, and those of its relations."""
    graph = row.get("graph")
    return _names_in_text(graph) if isinstance(graph, str) else _names_in(drawn(row))


def node_names(row: Row) -> Vocabulary:
    return Vocabulary("E", _names_of(row)[0])


def relation_names(row: Row) -> Vocabulary:
    return Vocabulary("R", _names_of(row)[1])


def asked_nodes(row: Row) -> Names:
    """The nodes that a row's question names, in its order."""
    vocabulary = node_names(row)
    return tuple(dict.fromkeys(vocabulary.names(vocabulary.encode(row.get("question") or ""))))
