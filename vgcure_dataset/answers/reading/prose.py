"""Plain text from Markdown and TeX, its sentences, and the cues that every reader looks for."""

import re
import unicodedata
from itertools import pairwise
from typing import NamedTuple

CUT = "\uf8f0"  # stands at the end of a reply that was cut off, so that nothing there looks finished


def any_of(words: str) -> str:
    """A pattern for whole words or phrases, given with commas between them."""
    return rf"\b(?:{'|'.join(word.strip() for word in words.split(','))})\b"


def cue(words: str) -> re.Pattern[str]:
    """A pattern that finds any of these words or phrases, in any case."""
    return re.compile(any_of(words), re.I)


CONCLUDING = cue(
    "so(?! far), thus, therefore, hence, overall, altogether, consequently, in conclusion, in summary, to summari[sz]e,"
    "this means, that means, which means, that leaves, this leaves, conclusion"
)
SECOND_THOUGHTS = cue(
    "wait, correction, on second (?:thought|look), i missed, my mistake, i was wrong, scratch that, oops, recount\\w*,"
    "(?<![a-z] )actually, looking again, on closer (?:look|inspection)"
)
NEGATED = re.compile(any_of("not, no, neither, never, cannot, except, excluding, without") + r"|n't\b", re.I)
ADDING = cue(r"another, other, second, also, too, as well, and finally, alternative\w*")
GOING_ON = cue("but, though, however, only, so far, next, now, then, rest, first, remaining")
HYPOTHETICAL = cue(
    "if, whether, unless, otherwise, suppose, assuming, may, might, could, perhaps, maybe, possibly, at first,"
    r"initially, for (?:example|instance), e\.g, typically, usually"
)
REFUSAL = re.compile(
    r"\b(?:can ?not|can't|unable to|not able to|not possible to|impossible to|don't|do not) (?:be |\w+ly )?"
    r"(?:tell|determine|view|open|access|process|know|verif|say|answer|read|count|confirm|make out|resolve|decide"
    r"|(?:see|have) (?:the|an?|any|your) (?:image|picture|graph|drawing|diagram|figure))"
    r"|\bnot (?:sure|certain)\b|\bno (?:image|picture)\b|\bplease (?:attach|upload|provide|paste)",
    re.I,
)

_BRACED = r"\{((?:[^{}]|\{[^{}]{0,300}\}){0,300})\}"
_FONT = re.compile(rf"\\(?:text\w*|math\w+|mbox|bm|boldsymbol|emph|underline|operatorname) ?{_BRACED}")
_TYPOGRAPHY = str.maketrans("’“”‐−", '\'""--', "\u200b\u2060\ufeff")
_SYMBOLS = (
    (re.compile(r"(?<!~)~~(?!~)[^~\n]{1,200}~~"), ""),  # struck out
    (re.compile(r"\\[,; ]|\\q?quad\b|(?<=\S)~"), " "),
    (re.compile(rf"\\(?:to|mapsto|(?:long|left)?[rR]ightarrow)\b|\\xrightarrow{_BRACED}"), "→"),
    (re.compile(r"\\(?:gets|(?:long)?leftarrow)\b"), "←"),
    (re.compile(r"\\(?:times|cdot)\b|(?<=[\d)]) ?\* ?(?=[\d(])"), "×"),
    (re.compile(rf"\\[dt]?frac{_BRACED}{_BRACED}"), r"\1 / \2"),
)
_DECORATION = re.compile(
    r"```[a-z]*|[*`$]|(?<!\w)_++|(?<=[^\W_])_++(?!\w)"  # Markdown
    r"|\\[()\[\]!]|\\(?:left|right|displaystyle)\b|\\boxed\{ ?\}|\\(?=[{}])"  # TeX
    r"|<\|?\w{1,30}\|>|</?(?:s|b|i|p|strong|em|end_of_turn|eos)>|\[END FINAL RESPONSE\]"  # tags
    r"|(?m:^ ?#++ ?|^> |^ ?-{3,} ?$)"
)
_NUMBERED_ITEM = re.compile(r"(?m)^ ?(?:- )?\(?(\d{1,3})(?:[.)](?= \S|[A-Za-z]| ?\uf8f0| ?$)|(?<=\d\d)\Z|(?<=[2-9])\Z)")
_SENTENCE_END = re.compile(r"(?<=[.!?;。])\s+|\n")
_DANGLING = re.compile(  # what no finished reply ends with
    r"(?:[,:(\[{→>=+\-–—]|\b[ER]|- [er]|"
    + any_of(
        "a, an, the, and, or, but, to, from, of, in, on, at, by, with, for, toward, towards, between, is, are, has,"
        "have, contains, includes, that, which, I, we, me, let, then, so, as, also, need, will, can, its, each,"
        "another, this, via, through"
    )
    + r") ?$"
)
_MAY_END_A_REPLY = re.compile(r"\b(?:true|false|yes|no|\w*balanced|\w*correct|total|\w+s|graph|path)$", re.I)


def _unnumbered(text: str) -> str:
    """Numbered items as bullets. "12. The graph..." is no item unless an 11 came before it."""
    reached = [0]

    def bullet(item: re.Match[str]) -> str:
        stands_apart = item.end() == len(text) and (item.start() == 0 or text[item.start() - 2] == "\n")
        may_be_the_next = int(item[1]) - 1 in (reached[-1:] if stands_apart else reached)
        if not may_be_the_next or text == "1.":
            return item[0]
        reached.append(int(item[1]))
        return "-"

    return _NUMBERED_ITEM.sub(bullet, text)


def unstyled(text: str) -> str:
    r"""Text in ordinary characters, without subscripts or TeX's fonts.

    >>> unstyled(r"E₁, \textbf{\mathrm{E}_{2}}")
    'E1, E_{2}'
    """
    if r"\[\[" in text:  # Markdown's escapes, as TeX never opens two displays at once
        text = re.sub(r"\\(?=[\[\]])", "", text)
    text = _FONT.sub(r"\1", _FONT.sub(r"\1", re.sub(r"</?sub>|\\(?=_)", "", text)))
    return unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)


def plain(text: str) -> str:
    r"""Text without markup, in which every list item starts with "- " and spaces are single.

    >>> plain("## Nodes\n1. **E1**\n2. $E2$")
    'Nodes\n- E1\n- E2'
    """
    text = re.sub(r"[^\S\n]+", " ", unstyled(text))
    for written, symbol in _SYMBOLS:
        text = written.sub(symbol, text)
    text = re.sub(r"(?m)^ ?[*•+] ", "- ", text)
    text = _DECORATION.sub("", text)
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return _unnumbered(re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip())


def without_asides(text: str) -> str:
    """The text without its short remarks in round brackets."""
    return re.sub(r" ?\([^()]{0,80}\)", "", text)


def sentences(text: str) -> list[str]:
    return [part for part in _SENTENCE_END.split(text) if part.strip()]


def assertions(text: str) -> list[str]:
    """The sentences that state something: not questions, and not refusals."""
    return [part for part in sentences(text) if not part.endswith("?") and not REFUSAL.search(part)]


class Statement(NamedTuple):
    """An assertion. If it ends in a colon, the items or the line below it belong to it."""

    sentence: str
    items: list[str]


def _belongs_to(statement: Statement, line: str, above: str) -> bool:
    """Whether a line is an item of a statement that ends in a colon."""
    is_item = line.startswith("- ") or (above and not line[0].isalpha() and not re.search(r" [a-z]{2}", line))
    completes_it = not statement.items and not re.match(r"[A-Za-z ]{1,30}:", line)
    return bool(is_item or completes_it) and not line.endswith(":")


def statements(text: str) -> list[Statement]:
    r"""Each assertion, with its items.

    >>> statements("I looked. They are:\n- E1\n- E2")
    [Statement(sentence='I looked.', items=[]), Statement(sentence='They are:', items=['E1', 'E2'])]
    """
    found: list[Statement] = []
    takes_items = False
    for above, line in pairwise(["", *text.split("\n")]):
        if line and takes_items and _belongs_to(found[-1], line, above):
            found[-1].items.append(line.removeprefix("- "))
        elif line:
            said = assertions(line.removeprefix("- "))
            found += [Statement(sentence, []) for sentence in said]
            takes_items = bool(said) and line.endswith(":")
    return found


def main_sentences(text: str) -> list[str]:
    """The assertions that are not items of another."""
    return [statement.sentence for statement in statements(text)]


def is_unfinished(text: str) -> bool:
    """Whether the text stops in the middle of a sentence, as far as its words can show.

    >>> is_unfinished("There are 7 edges on the"), is_unfinished("There are 7 edges")
    (True, False)
    """
    last_line = text[-300:].rsplit("\n", 1)[-1]
    leaves_a_bracket_open = any(last_line.count(a) > last_line.count(b) for a, b in ("()", "[]"))
    # A writer who ends other sentences with a full stop would end this one with one too.
    lacks_a_full_stop = re.search(r"[.;]\s", text) and re.search(r"\S+ \S+ [A-Za-z]+ [a-z]+$", last_line[-80:])
    stops_short = lacks_a_full_stop and not last_line.startswith("- ") and not _MAY_END_A_REPLY.search(last_line)
    return bool(_DANGLING.search(last_line[-20:]) or leaves_a_bracket_open or stops_short)


def finished_opening(text: str) -> str:
    """The whole sentences of the first paragraph of an unfinished text. What follows them is working."""
    ends = list(re.finditer(r"(?<!\n\d)[.!](?=\s)", text.partition("\n\n")[0] + ("\n" if "\n\n" in text else "")))
    return text[: ends[-1].end()] if ends else ""
