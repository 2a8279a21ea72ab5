"""Reading true or false, yes or no."""

import re
from collections.abc import Iterator, Sequence
from itertools import filterfalse

from .fields import Field
from .prose import CONCLUDING, NEGATED, SUPPOSING, assertions, cue, plain
from .reader import Reader, Rule, Undecided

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
_TICKED_OFF = re.compile(r"[:→?]\W{0,9}(?:true|false|yes|no)\W{0,9}(?:\n|$)")  # "E1 is R2 of E3: yes"

_IS = r"(?: (?:is|was|must|seems|appears|looks|remains|holds)|'s)"
_NOT = r"(?P<not> not|n't| never)?"
_FILLER = r"(?:(?:(?!part|possibl|most|near)\w{1,12}ly|therefore|thus|indeed|also|be|a|to|in fact|considered) ){0,3}"
_JUDGEMENT = r"true|false|untrue|(?:in)?correct|(?:in)?accurate|(?:in)?valid|wrong|supported|refuted|right(?=[,.])"
_CLAUSE_END = re.compile(r"\bbut\b|\bso\b|[,:] (?=the|this|it|which)")
_CONDITION = re.compile(r" (?:if|when|only|unless|provided|that|for|of|or)\b")  # "true if", "true that E4 ..."
_DOUBTED = re.compile(r"(?:n't|not) (?:think|believe|say|mean|sure)|\bdoubt")
_ANOTHER_CLAIM = re.compile(r"\b(?:reversed?|opposite|converse|other|following|previous)\b(?: \w+)?(?: would)? ?$")
_KEY_OF_AN_OBSERVATION = re.compile(r"^has |directed|arrow")
_TENTATIVE = cue("would, could, might, may, whether")


class VerdictReader(Reader[bool]):
    """True or False. Merely repeating the claim is no verdict."""

    # The claim is the subject: "the claim that ... is false", "it's not true", "this seems correct".
    judged = re.compile(
        rf"(?:(?:\b{_CLAIM}\b[^.;\n]{{0,160}}?|\b(?:it|this|that|which)){_IS}|^){_NOT}:? ?{_FILLER}[\"']?"
        rf"(?P<word>{_JUDGEMENT})\b"
    )

    def __init__(self, claim: str) -> None:
        self.claim_words = re.findall(r"\w+", claim.lower())

    def exact(self, reply: str) -> bool | None:
        return _BARE.get(reply)

    def prepare(self, text: str) -> str:
        text = plain(text).lower()
        for wording, plainly in _REWORDINGS:
            text = wording.sub(plainly, text)
        return text

    def openings(self) -> Sequence[Rule[bool]]:
        return (self.leading_verdict,)

    def statements(self) -> Sequence[Rule[bool]]:
        return self.closing_verdict, self.stated_verdict, self.restated_claim

    def fits(self, field: Field) -> bool:
        """Of "This graph is undirected", "is_correct" and "undirected" are verdicts; "has_arrows" is not."""
        is_inverted = NEGATED.search(field.key) or MEANINGS.get(field.key.rpartition(" ")[2]) is False
        restates_the_claim = set(field.key.split()) <= {"is", "has", "edge", "path", *self.claim_words}
        is_evidence = _KEY_OF_AN_OBSERVATION.search(field.key) and not restates_the_claim
        return field.value.lower().strip(". ") in MEANINGS and not (is_inverted or is_evidence)

    def leading_verdict(self, text: str) -> bool | None:
        """As in "False. The arrow ...", unless the reply goes on to conclude the opposite."""
        match = _LEADING.match(text)
        if not match:
            return None
        verdict, rest = MEANINGS[match[1] or match[2]], text[match.end() :]
        is_hedged = re.match(r"[ ,(]{1,3}(?:or |maybe|perhaps|(?:but|though) (?:it )?(?:could|may|might))", rest)
        concluded = [judged for sentence, judged in self._judgements(rest) if CONCLUDING.search(sentence)]
        if is_hedged or (not verdict) in (self.closing_verdict(rest), *concluded):
            raise Undecided
        return verdict

    def closing_verdict(self, text: str) -> bool | None:
        """As in "There is no such edge. False", or "..., so no."."""
        last = "".join(assertions(text)[-1:])
        match = _CLOSING.search(last[-60:]) if text.endswith(last) and not SUPPOSING.search(last) else None
        is_one_of_several = ":" in last and not CONCLUDING.match(last) and len(_TICKED_OFF.findall(text)) > 1
        return MEANINGS[match[1]] if match and not is_one_of_several else None

    def restated_claim(self, text: str) -> bool | None:
        """As in "E1 is not a neighbor of E2", "So yes, ...", or the claim itself as a conclusion."""
        verdicts = set()
        for sentence in filterfalse(SUPPOSING.search, assertions(text)):
            concludes = CONCLUDING.match(sentence)
            words = re.findall(r"\w+", sentence[concludes.end() if concludes else 0 :])
            rest = [word for word in words if word not in ("not", "indeed")]
            if concludes and re.match(r"\w+,? (?:yes|no),", sentence):
                verdicts.add(MEANINGS[words[0]])
            elif rest and rest == self.claim_words and (concludes or rest != words):
                verdicts.add("not" not in words)
        return verdicts.pop() if len(verdicts) == 1 and not any(self._judgements(text)) else None

    def _judgements(self, text: str) -> Iterator[tuple[str, bool]]:
        """Each firm judgement of the claim, with its sentence."""
        for sentence in assertions(text):
            for clause in map(str.strip, _CLAUSE_END.split(sentence[:2000])):
                for match in self.judged.finditer(clause):
                    before, after = clause[: match.start()], clause[match.end() :]
                    is_supposed = SUPPOSING.search(before) or sentence.startswith(("if ", "otherwise"))
                    is_tentative = _TENTATIVE.search(match[0]) or _CONDITION.match(after)
                    if not (is_supposed or is_tentative or _DOUBTED.search(before) or _ANOTHER_CLAIM.search(before)):
                        yield sentence, MEANINGS[match["word"]] != bool(match["not"])

    def stated_verdict(self, text: str) -> bool | None:
        """As in "The claim is false": the last judgement if it concludes, or else the one on which all agree."""
        found = list(self._judgements(text))
        concluded = [verdict for sentence, verdict in found if CONCLUDING.search(sentence)]
        is_settled = len({verdict for _, verdict in found}) == 1 or (concluded and concluded[-1] == found[-1][1])
        return found[-1][1] if is_settled else None


class BalanceReader(VerdictReader):
    """Whether the reply calls the triad balanced. What it says of "a triad" is a definition."""

    judged = re.compile(rf"(?:(?<!\ba triad)(?:{_IS}| as)|^){_NOT}:? ?{_FILLER}(?:an )?(?P<word>(?:un|im)?balanced)\b")
