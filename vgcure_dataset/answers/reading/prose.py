"""Plain text from Markdown and TeX, its sentences, and the cues that every reader looks for."""

import re
from collections.abc import Iterator
from itertools import pairwise

CUT = "\uf8f0"  # stands at the end of a reply that was cut off, so that nothing there looks finished


def any_of(words: str) -> str:
    """A pattern for whole words or phrases, given with commas between them."""
    return rf"\b(?:{'|'.join(word.strip() for word in words.split(','))})\b"


def cue(words: str) -> re.Pattern[str]:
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
SUPPOSING = cue(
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

_TEX_TEXT = re.compile(r"\\(?:text|textbf|mathrm|mathbf|texttt|operatorname) ?\{([^{}]{0,300})\}")
_TEX_ARROW = re.compile(r"\\(?:to|rightarrow|longrightarrow|Rightarrow|leftrightarrow)\b")
_DECORATION = re.compile(
    r"```[a-z]*|[*`$]|(?<!\w)_++|(?<=[^\W_])_++(?!\w)"  # Markdown
    r"|\\[()\[\],;! ]|\\(?:left|right|quad)\b|\\(?=[{}])"  # TeX
    r"|<\|?\w{1,30}\|>|</?(?:s|b|i|p|strong|em|end_of_turn|eos)>|\[END FINAL RESPONSE\]"  # tags
    r"|(?m:^ ?#++ ?|^> )"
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


def plain(text: str) -> str:
    """Text without markup, in which every list item starts with "- " and spaces are single."""
    text = re.sub(r"[^\S\n]+", " ", text.replace("’", "'").replace("“", '"').replace("”", '"'))
    text = re.sub(r"(?m)^ ?[*•+] ", "- ", text)
    text = _DECORATION.sub("", _TEX_ARROW.sub("→", _TEX_TEXT.sub(r"\1", text)))
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return _unnumbered(re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip())


def sentences(text: str) -> list[str]:
    return [part for part in _SENTENCE_END.split(text) if part.strip()]


def assertions(text: str) -> list[str]:
    """The sentences that state something: not questions, and not refusals."""
    return [part for part in sentences(text) if not part.endswith("?") and not REFUSAL.search(part)]


def statements(text: str) -> Iterator[list[str]]:
    """Each assertion. One that ends in a colon has the items or the lines below it as further parts."""
    waiting: list[str] = []
    for above, line in pairwise(["", *text.split("\n")]):
        if not line:
            continue
        is_item = line.startswith("- ") or (above and not line[0].isalpha() and not re.search(r" [a-z]{2}", line))
        has_a_label = re.match(r"[A-Za-z ]{1,30}:", line)
        if waiting and (is_item or (len(waiting) == 1 and not has_a_label)) and not line.endswith(":"):
            waiting.append(line.removeprefix("- "))
            continue
        if waiting:
            yield waiting
        parts = assertions(line.removeprefix("- "))
        waiting = [parts.pop()] if parts and line.endswith(":") else []
        yield from ([part] for part in parts)
    if waiting:
        yield waiting


def is_unfinished(text: str) -> bool:
    """Whether the text stops in the middle of a sentence, as far as its words can show."""
    last_line = text[-300:].rsplit("\n", 1)[-1]
    leaves_a_bracket_open = any(last_line.count(a) > last_line.count(b) for a, b in ("()", "[]"))
    # A writer who ends other sentences with a full stop would end this one with one too.
    lacks_a_full_stop = re.search(r"[.;]\s", text) and re.search(r"\S+ \S+ [A-Za-z]+ [a-z]+$", last_line[-80:])
    stops_short = lacks_a_full_stop and not last_line.startswith("- ") and not _MAY_END_A_REPLY.search(last_line)
    return bool(_DANGLING.search(last_line[-20:]) or leaves_a_bracket_open or stops_short)


def finished_opening(text: str) -> str:
    """The whole sentences of the first paragraph of an unfinished text. What follows them is working."""
    ends = list(re.finditer(r"[.!](?=\s)", text.partition("\n\n")[0] + ("\n" if "\n\n" in text else "")))
    return text[: ends[-1].end()] if ends else ""
