"""Reading true or false, yes or no."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple

from .json_fields import Field
from .prose import CONCLUDING, CUT, GOING_ON, HYPOTHETICAL, NEGATED, any_of, assertions, cue, plain
from .reader import Reader

_AGREEING = "true yes yep yeah correct accurate valid supported right balanced 正确"
_DISAGREEING = "false no nope incorrect inaccurate invalid wrong untrue refuted unbalanced imbalanced 错误"
MEANINGS = dict.fromkeys(_AGREEING.split(), True) | dict.fromkeys(_DISAGREEING.split(), False)
_BARE = {"True": True, "False": False, "Yes": True, "No": False}

_CLAIM = r"(?:claim|statement|assertion)"
_LABEL = r"[\"']?\b(?:true|false|yes|no|(?:un|im)?balanced)\b[\"']?"
_REWORDINGS = [
    (re.compile(wording), plainly)
    for wording, plainly in (
        (rf"{_LABEL} ?(?:or|/|nor|and) ?(?:{_LABEL}|not\b)", "either"),  # "true or false" picks neither
        (rf"\[ \] ?{_LABEL}|\[x\]", ""),  # a box that is not ticked, and the tick of one that is
        (rf"\b({_CLAIM}) (?:does not|doesn't) hold(?: true)?\b", r"\1 is false"),
        (rf"\b({_CLAIM}) holds\b(?! true)", r"\1 is true"),
        (rf"\b(?:mark|rate|judge|call|label) (th\w+ {_CLAIM}) (?:as )?(?=true|false)", r". \1 is "),
        (rf"(?<!would )\b(?:makes?|making) (th\w+ {_CLAIM}) (?=true|false|untrue)", r"\1 is "),
        (r"^not (?=true|correct|(?:structurally )?balanced)", "it is not "),
    )
]

_PREAMBLE = r"\W{0,9}(?:(?:based on|looking at|according to|from) the \w+, |\(?[ab][.)]? \(?)?"  # also "(B) False"
_PLAIN_LABEL = r"(true|false|yes|yep|yeah)\b(?! ?\?| (?:if|only if|when|statements?|claims?|means)\b)"
_LABEL_OR_OTHER_WORD = (  # "No." is a verdict, and "No edge joins them" is not
    r"(no|nope|correct|incorrect|wrong|(?:un|im)?balanced|正确|错误)"
    r"(?= ?(?:$|[\n.,!:;)\]}\"'(–—。，]|- )| because| since| it\b| there\b)"
)
_LEADING = re.compile(rf"{_PREAMBLE}(?:{_PLAIN_LABEL}|{_LABEL_OR_OTHER_WORD})")
_CLOSING = re.compile(r"(?:^|[:→]|\b(?:so|thus|therefore|hence|say),?)\W{0,9}(true|false|yes|no)\W{0,9}$")

_IS = r"(?: (?:is|was|must|seems|appears|looks|remains|holds)|'s)"
_NOT = r"(?P<not> not|n't| never)?"
_FILLER = r"(?:(?:(?!part|possibl|most|near)\w{1,12}ly|therefore|thus|indeed|also|be|a|to|in fact|considered) ){0,3}"
_JUDGEMENT = r"true|false|untrue|(?:in)?correct|(?:in)?accurate|(?:in)?valid|wrong|supported|refuted|right(?=[,.])"
_ANY_VERDICT = re.compile(  # but not "true that", "false if", "no edge" or "the wrong way"
    rf"{_IS}?{_NOT} ?{_FILLER}\b(?P<word>true(?! that)|false|yes|nope|(?:un|im)?balanced|no(?! \w|-|{CUT})"
    rf"|(?:{_JUDGEMENT})(?! \w))\b(?!(?: only)? if\b)"
)
_CLAUSE_END = re.compile(r"\bbut\b|\bso\b|[,:] (?=the|this|it|which)")
_CONDITION = re.compile(r" (?:if|when|only|unless|provided|that|for|of|or)\b")  # "true if", "true that E4 ..."
_DOUBTED = re.compile(r"(?:n't|not) (?:think|believe|say|mean|sure)|\bdoubt")
_ANOTHER_CLAIM = re.compile(r"\b(?:reversed?|opposite|converse|other|following|previous)\b(?: \w+)?(?: would)? ?$")
_KEY_OF_AN_OBSERVATION = re.compile(r"^has |directed|arrow")
_TENTATIVE = cue("would, could, might, may, whether")

_PICTURE = r"(?:the|this) (?:given |provided )?(?:picture|image|graph|diagram|figure|drawing)"
_BY_THE_PICTURE = (  # "based on the image", "after tracing the edges"
    r"(?:in|from|here|as|based|according|judging|looking|examining|after|by|upon)"
    rf"(?:(?: [a-z]+){{0,3}} (?:{_PICTURE}|the (?:edge|line|arrow)s)(?: provided| given)?| drawn| shown|(?<=here))"
)
_FRAMING = re.compile(  # what may stand before a restated claim, and after it
    rf"^(?:\W*(?:{CONCLUDING.pattern}|{_BY_THE_PICTURE}|it is clear that"
    rf"|(?:(?:i|we) (?:can )?(?:see|find|conclude)|{_PICTURE} (?:shows|confirms))(?: that)?),? )++"
    rf"|,? (?:because|since)\b.*|, (?:as|via|by|with)\b.*| {_BY_THE_PICTURE}\W*$"
)
_DENIAL = re.compile(r" ?\b(?:not|no|cannot|can't)\b|n't\b")
_GRAMMAR = re.compile(  # what a claim, its denial and its question may differ in
    rf"\bin {_PICTURE}|'s\b|(?<=[a-z]{{2}})s\b|(?<=neighbo)u|\b(?:an?|the|any)(?= (?!is|are|and)[a-z]{{2}})|"
    + any_of("is, are, do, does, can, could, has, have, there, exists?, indeed, clearly, nodes?, direct(?:ly)?")
)


class _Gist(NamedTuple):
    words: list[str]
    denials: int


def _gist(sentence: str) -> _Gist:
    affirmed, denials = _DENIAL.subn("", sentence)
    return _Gist(re.findall(r"\w+", _GRAMMAR.sub("", affirmed)), denials)


def _meaning(verdict: re.Match[str]) -> bool:
    return MEANINGS[verdict["word"]] != bool(verdict["not"])


def _is_firm(judgement: re.Match[str], sentence: str) -> bool:
    """Whether a judgement, found in one clause of the sentence, is made outright and of this claim."""
    before, after = judgement.string[: judgement.start()], judgement.string[judgement.end() :]
    is_supposed = HYPOTHETICAL.search(before) or sentence.startswith(("if ", "otherwise"))
    is_tentative = _TENTATIVE.search(judgement[0]) or _CONDITION.match(after)
    return not (is_supposed or is_tentative or _DOUBTED.search(before) or _ANOTHER_CLAIM.search(before))


class VerdictReader(Reader[bool]):
    """True or False. Merely repeating the claim is no verdict."""

    form = "true|false|yes|no"

    # The claim is the subject: "the claim that ... is false", "it's not true", "this seems correct".
    judged = re.compile(
        rf"(?:(?:\b{_CLAIM}\b[^.;\n]{{0,160}}?|\b(?:it|this|that|which)){_IS}|^){_NOT}:? ?{_FILLER}[\"']?"
        rf"(?P<word>{_JUDGEMENT})\b"
    )

    @cached_property
    def claim_words(self) -> list[str]:
        return re.findall(r"\w+", self.question.lower())

    @cached_property
    def claim(self) -> _Gist:
        return _gist(self.question.lower())

    def exact(self, reply: str) -> bool | None:
        return _BARE.get(reply)

    def prepare(self, text: str) -> str:
        text = plain(text).lower()
        for wording, plainly in _REWORDINGS:
            text = wording.sub(plainly, text)
        return text

    def accounts_for(self, answer: bool, text: str) -> bool:
        """The last word that could be a verdict must be this one, and no later sentence may say otherwise."""
        for sentence in reversed(assertions(text)):
            for found in reversed(list(_ANY_VERDICT.finditer(sentence))):
                if not _ANOTHER_CLAIM.search(sentence[max(0, found.start() - 40) : found.start()]):
                    return _meaning(found) == answer and not self._may_contradict(sentence[found.end() :], answer)
            if self._may_contradict(sentence.rpartition(": ")[2], answer):
                return False
        return True

    def _may_contradict(self, sentence: str, answer: bool) -> bool:
        """Whether a sentence repeats a claim that was rejected, or has a denial and the names of one that was not."""
        said, names = _gist(sentence), {word for name in self.asked for word in _gist(name.lower()).words}
        repeats = self.claim.words and f" {' '.join(self.claim.words)} " in f" {' '.join(said.words)} "
        if answer == (self.claim.denials == 0):
            is_about_it = repeats or (len(names) > 1 and names <= set(said.words))
            return bool(is_about_it and NEGATED.search(sentence))
        return bool(repeats) and not said.denials and not HYPOTHETICAL.search(sentence)

    def may_hold_the_answer(self, field: Field) -> bool:
        """Of "This graph is undirected", "is_correct" and "undirected" are verdicts; "has_arrows" is not."""
        is_inverted = NEGATED.search(field.key) or MEANINGS.get(field.key.rpartition(" ")[2]) is False
        restates_the_claim = set(field.key.split()) <= {"is", "has", "edge", "path", *self.claim_words}
        is_evidence = _KEY_OF_AN_OBSERVATION.search(field.key) and not restates_the_claim
        return field.value.lower().strip(". ") in MEANINGS and not (is_inverted or is_evidence)

    def leading_verdict(self, text: str) -> bool | None:
        """A verdict that opens the reply.

        >>> read("truth", "False. The arrow points the other way.")
        False
        """
        match = _LEADING.match(text)
        return MEANINGS[match[1] or match[2]] if match else None

    def closing_verdict(self, text: str) -> bool | None:
        """A verdict that ends the reply, or its last paragraph but one if the last does not go on with the working.

        >>> read("truth", "The line ends at E5, so no.")
        False
        """
        body, _, ending = text.rpartition("\n\n")
        for part in (text, "" if GOING_ON.search(ending) else body):
            last = "".join(assertions(part)[-1:])
            if part.endswith(last) and not HYPOTHETICAL.search(last) and (match := _CLOSING.search(last[-60:])):
                return MEANINGS[match[1]]
        return None

    def _judgements(self, text: str) -> Iterator[tuple[str, bool]]:
        """Each firm judgement of the claim, with its sentence."""
        for sentence in assertions(text):
            for clause in map(str.strip, _CLAUSE_END.split(sentence[:2000])):
                for match in self.judged.finditer(clause):
                    if _is_firm(match, sentence):
                        yield sentence, _meaning(match)

    def stated_verdict(self, text: str) -> bool | None:
        """A judgement of the claim: the last if it concludes, or else the one on which all agree.

        >>> read("truth", "The claim is not correct, as the line ends at E5.")
        False
        """
        found = list(self._judgements(text))
        concluded = [verdict for sentence, verdict in found if CONCLUDING.search(sentence)]
        is_settled = len({verdict for _, verdict in found}) == 1 or (concluded and concluded[-1] == found[-1][1])
        return found[-1][1] if is_settled else None

    def restated_claim(self, text: str) -> bool | None:
        """The claim or the question in its own words, if it is more than an echo; or "So yes, ...".

        >>> read("truth", "In the picture, E1 is not a neighbor of E2.", "E1 is a neighbor of E2.")
        False
        """
        verdicts, claim = set(), self.claim
        for sentence in filterfalse(HYPOTHETICAL.search, assertions(text)):
            if so := re.match(rf"{CONCLUDING.pattern},? (yes|no),", sentence):
                verdicts.add(MEANINGS[so[1]])
            elif claim.words and re.findall(r"\w+", sentence) != self.claim_words:
                said = _gist(_FRAMING.sub("", sentence[:2000]))
                if said.words == claim.words and said.denials - claim.denials in (0, 1):
                    verdicts.add(said.denials == claim.denials)
        return verdicts.pop() if len(verdicts) == 1 and not any(self._judgements(text)) else None

    opening_rules = (leading_verdict,)
    statement_rules = (closing_verdict, stated_verdict, restated_claim)


class BalanceReader(VerdictReader):
    """Whether the reply calls the triad balanced. What it says of "a triad" is a definition."""

    form = f"{VerdictReader.form}|(?:un|im)?balanced"
    judged = re.compile(rf"(?:(?<!\ba triad)(?:{_IS}| as)|^){_NOT}:? ?{_FILLER}(?:an )?(?P<word>(?:un|im)?balanced)\b")
