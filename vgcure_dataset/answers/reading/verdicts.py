"""Reading true or false, yes or no."""

import re
from functools import lru_cache

from .replies import CONCLUDING, REFUSAL, read_declared, sentences

_WORDS = {
    **dict.fromkeys(("true", "yes", "correct", "accurate", "valid", "right", "supported", "balanced"), True),
    **dict.fromkeys(("false", "no", "incorrect", "inaccurate", "invalid", "wrong", "untrue", "refuted"), False),
    **dict.fromkeys(("unbalanced", "imbalanced"), False),
}
_CHOICE = re.compile(
    r"[\"']?\b(?:true|false|yes|no|(?:un)?balanced)[\"']? ?(?:or|/|nor|and) ?[\"']?"
    r"(?:true|false|yes|no|not|(?:un)?balanced)\b[\"']?"
)
_LEADING = re.compile(
    r"[\W_]*(?:(true|false|yes)\b(?! ?\?| if\b| only if\b| (?:statements?|claims?)\b)"
    r"|(no|correct|incorrect|wrong|(?:un|im)?balanced)"
    r"(?= ?(?:$|[\n.,!:;)\]}\"'(–—]|- )| because| since| it\b| there\b))"
)
_NOT = r"(?P<not>\bnot |n't |\bnever |\bcannot be )?"
_ADVERB = r"(?:(?:\w+ly|therefore|thus|indeed|also|be|a) ){0,2}"
_JUDGED = re.compile(
    rf"(?:^\W*|(?:\b(?:is|was|be|seems|appears|looks|as|holds|remains)|'s)(?: to be)?:? ?{_ADVERB})"
    rf"{_NOT}{_ADVERB}[\"']?"
    r"(?P<word>true|false|untrue|(?:in)?correct|(?:in)?accurate|(?:in)?valid|wrong|supported|refuted)\b"
)
_BALANCE = re.compile(rf"{_NOT}{_ADVERB}\b(?P<word>(?:un|im)?balanced)\b")
# What comes before a judgement that is tentative, or is of something other than the claim.
_SUPPOSING = re.compile(
    r"\b(?:whether|if|may|might|could|perhaps|maybe|at first)\b"
    r"|\b(?:reverse|opposite|converse)(?: claim| statement| direction)?(?: would)? $"
)
_CLAIM = r"(?:claim|statement|assertion)"
_REWORDINGS = (
    (re.compile(r"^nope\b"), "no"),
    (re.compile(r"^(?:yep|yeah)\b"), "yes"),
    (re.compile(r"^(?:based on|looking at|according to|from) the \w+, "), ""),
    (re.compile(rf"\b({_CLAIM}) (?:does not|doesn't) hold(?: true)?\b"), r"\1 is false"),
    (re.compile(rf"\b({_CLAIM}) holds\b(?! true)"), r"\1 is true"),
    (re.compile(rf"\b(?:makes?|making) (th\w+ {_CLAIM}) (?=true|false)"), r"\1 is "),
)


def _judgements(sentence: str, pattern: re.Pattern[str]) -> list[bool]:
    return [
        _WORDS[match["word"]] != bool(match["not"])
        for clause in re.split(r",|\bbut\b|\bso\b", sentence)
        for match in pattern.finditer(clause)
        if not _SUPPOSING.search(clause[: match.start()])
        and not re.match(r" (?:if|when|only)\b", clause[match.end() :])
        # "It is true that E4 touches E7, but ..." concedes something else.
        if not (clause[match.end() :].startswith(" that") and re.search(r"\b(?:but|while|although|though)\b", sentence))
    ]


def _verdict(text: str, pattern: re.Pattern[str]) -> bool | None:
    text = _CHOICE.sub("either", text.lower())
    for wording, plainly in _REWORDINGS:
        text = wording.sub(plainly, text)
    if leading := _LEADING.match(text):
        # A lone "True, False" or "True\nFalse" lists the options and picks none.
        rest = re.fullmatch(r"\W*(true|false|yes|no)\W*", text[leading.end() :])
        verdict = _WORDS[leading[1] or leading[2]]
        return None if rest and _WORDS[rest[1]] != verdict else verdict
    parts = [part for part in sentences(text) if not REFUSAL.search(part) and not part.endswith("?")]
    if parts and (
        last := re.search(r"(?:^|:|\b(?:so|thus|therefore|hence|say),?)\W*(true|false|yes|no)\W*$", parts[-1])
    ):
        return _WORDS[last[1]]
    found = [(part, verdicts) for part in parts if (verdicts := _judgements(part, pattern))]
    concluded = [item for item in found if CONCLUDING.search(item[0])]
    of_claim = [item for item in found if re.search(rf"\b(?:{_CLAIM}|triad)\b", item[0])]
    if concluded:
        return concluded[-1][1][-1]
    for choice in (found, of_claim):
        if len({verdict for _, verdicts in choice for verdict in verdicts}) == 1:
            return choice[0][1][0]
    return None


@lru_cache(maxsize=1024)  # most replies in a run are the same few words
def read_truth(text: str) -> bool | None:
    """True or False. Merely repeating the claim, with or without a "not", is no verdict."""
    return read_declared(text, lambda part: _verdict(part, _JUDGED))


def read_balance(text: str) -> bool | None:
    """Whether the reply calls the triad balanced."""
    return read_declared(text, lambda part: _verdict(part, _BALANCE))
