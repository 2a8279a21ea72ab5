"""Finding the ends of edges that are no names of the picture, such as "web servr".

An edge with such an end is wrong. If it were passed over, a model would lose no precision by misreading names.
"""

import re
from functools import partial

from .prose import NEGATED
from .vocabulary import PLACEHOLDER, TOKEN, Vocabulary

_QUOTED = r'"(?:[^"\\\n]|\\.){1,200}+"'
_QUOTED_PAIR = re.compile(rf"[\[(] ?({_QUOTED}) ?, ?({_QUOTED}) ?[\])]")
_ARROW = r"<?-{1,2}>|→|(?<= )-{2,3}(?= )"
_WORD = r"(?:[^\s:,;<>→-]|-(?![->]))++"
_FEW_WORDS = rf"{_WORD}(?: {_WORD}){{0,7}}+"
_ARROW_LINES = re.compile(rf"(?m)(?:^{_FEW_WORDS}(?: ?(?:{_ARROW}) ?{_FEW_WORDS})++[;,]?$\n?)++")
_HEADING = re.compile(r"(?i)(?:source|from)\W+(?:target|destination|to)")
_BULLET_OR_REMARK = re.compile(r"^- | \([^()]*\)$")


def _as_name(text: str, vocabulary: Vocabulary) -> str:
    return vocabulary.token(vocabulary.decode(text.strip(' "')))


def _in_quoted_pair(vocabulary: Vocabulary, pair: re.Match[str]) -> str:
    """Quotes mark a whole name, except in the prompt's own sample of the form."""
    is_the_sample = pair[1] == '"X"' and pair[2] in ('"Y"', '"Z"')
    return pair[0] if is_the_sample else f"[{_as_name(pair[1], vocabulary)}, {_as_name(pair[2], vocabulary)}]"


def _in_arrow_line(line: str, vocabulary: Vocabulary) -> str:
    """A known name beside its arrow is the end, and any further words are a remark."""
    if _HEADING.fullmatch(line):
        return line
    parts = re.split(f"({_ARROW})", line)
    for place in range(0, len(parts), 2):
        words = _BULLET_OR_REMARK.sub("", parts[place].strip(" .;,"))
        is_known = re.search(rf"{TOKEN}$" if place == 0 else rf"^{TOKEN}", words)
        if not (is_known or PLACEHOLDER.fullmatch(words.strip("()[]")) or NEGATED.search(words)):
            parts[place] = parts[place].replace(words, _as_name(words, vocabulary), 1)
    return "".join(parts)


def _in_arrow_lines(vocabulary: Vocabulary, lines: re.Match[str]) -> str:
    if not re.search(TOKEN, lines[0]):
        return lines[0]
    return "\n".join(_in_arrow_line(line, vocabulary) for line in lines[0].split("\n"))


def with_misread_names(text: str, vocabulary: Vocabulary) -> str:
    r"""Prepared text with a token for each end of a quoted pair, and of an arrow among arrows that have known names.

    >>> read("edges", "Shop -> Bank\nthe bnak -> Shop", nodes=("Shop", "Bank"))[-1]
    ['the bnak', 'Shop']
    """
    text = _QUOTED_PAIR.sub(partial(_in_quoted_pair, vocabulary), text)
    return _ARROW_LINES.sub(partial(_in_arrow_lines, vocabulary), text)
