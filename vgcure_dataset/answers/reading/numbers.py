"""Reading a count."""

import re

from .replies import CONCLUDING, REFUSAL, read_declared, sentences

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_UNITS = {word: value for value, word in enumerate(f"{_SMALL} sixteen seventeen eighteen nineteen".split())}
_TENS = dict(
    zip(["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"], range(20, 100, 10), strict=True)
)
_WORD = re.compile(
    rf"\b(?P<hundred>(?:one|a) hundred(?: and)?\b ?)?(?:(?P<ten>{'|'.join(_TENS)})"
    rf"(?:[- ](?P<unit>{'|'.join(list(_UNITS)[1:10])}))?|(?P<small>{'|'.join(_UNITS)})|(?(hundred)|(?!)))\b"
)
_PRONOUN = re.compile(r"\b(?:no|each|this|that|which|every|any|the) one\b|\bone (?:by one|of|another|can|could|must)\b")

_N = r"(?<![\w.-])(\d{1,9})(?![\w]|[.,]\d)"
_HEDGE = re.compile(
    r"\d(?: [a-z]+)?,? ?(?:or(?: maybe| possibly| perhaps)?|[-–/]|to) ?\d|between \d+ and \d"
    r"|(?:at least|at most|more than|less than|fewer than|over) \d"
)
NOUNS = {
    "nodes": r"nodes?|vertices|vertex|circles?|entities",
    "edges": r"edges?|lines?|arrows?|links?|connections?|arcs?",
    "degree": r"degree(?: centrality)?|friends?",
    "components": r"components?",
    "isolates": r"isolates?|isolated (?:nodes?|vertices|vertex|dots?)",
}
_TOUCHING = rf"{NOUNS['edges']}|neighbou?rs?"


def digits(text: str) -> str:
    """Lower-case text in which numbers are digits, sums are their results, and lists are unnumbered."""

    def value(match: re.Match[str]) -> str:
        total = _TENS.get(match["ten"], 0) + _UNITS.get(match["unit"] or match["small"], 0)
        return f"{total + (100 if match['hundred'] else 0)}{' ' if match[0].endswith(' ') else ''}"

    text = _WORD.sub(value, _PRONOUN.sub("it", text.lower()))
    text = re.sub(r"(\d)\.0+\b", r"\1", text)
    if len(re.findall(r"(?m)^ ?\d+[.)] \S", text)) > 1:
        text = re.sub(r"(?m)^ ?\d+[.)] ", "- ", text)
    text = re.sub(r"\b(?:step|edge|node) \d+ ?:", ":", text)
    return re.sub(
        r"\b\d{1,9}(?: ?\([^()]{0,30}\))?(?: ?[-+×x*/] ?\d{1,9}(?: ?\([^()]{0,30}\))?){1,40} ?= ?(?=\d)", "", text
    )


def _stated(sentence: str, noun: str) -> list[int]:
    """Numbers that the sentence ties to ``noun``: "9 nodes", "no nodes", "the number of nodes is 9"."""
    before = rf"(?:{_N}|\bno\b) (?:(?!and |or |in |out |of |incoming|outgoing|isolated )[a-z]+ ){{0,2}}(?:{noun})\b"
    after = (
        rf"(?<!in-)(?<!out-)(?<!in )(?<!out )\b(?:{noun})\b(?:_\w+| count)?[\"']?"
        rf"(?: of| ?[:=]|(?: (?:of|in|for|at) (?:[^\d.]|(?<=[a-z])\d+){{1,60}}?)?"
        r"(?: is| are| equals| would be| ?[:=]))?"
        rf"(?: (?:therefore|thus|exactly|equal to))? ?[\[\"']*{_N}"
    )
    # In "nodes: 9 edges: 14" the 9 does not count edges.
    found = re.findall(after, sentence) or re.findall(before, sentence)
    return [int(number or 0) for number in found]


def stated_count(text: str, noun: str) -> int | None:
    """The number that text (from ``digits``) gives for ``noun``, if it gives just one or concludes with one."""
    found = [(sentence, values) for sentence in sentences(text) if (values := _stated(sentence, noun))]
    concluded = [item for item in found if CONCLUDING.search(item[0]) or re.search(r"\btotal\b", item[0])]
    whole = [item for item in found if re.search(r"\b(?:graph|there are|number of|degree)\b", item[0])]
    for choice in (concluded[-1:], found, whole):
        if any(_HEDGE.search(sentence) for sentence, _ in choice):
            return None
        if len({value for _, values in choice for value in values}) == 1:
            return choice[0][1][0]
        if choice and concluded:
            tail = re.split(rf"{CONCLUDING.pattern}|\btotal\b", choice[-1][0])[-1]
            if len(closing := set(_stated(tail, noun))) == 1:
                return closing.pop()
    return None


def _subject(question: str) -> str:
    question = re.sub(r'"[^"]*"', "", question.lower())
    if re.search(r"degree|start or end", question):
        return "degree"
    return "edges" if re.search(r"\b(?:edges|arrows)\b", question) else "nodes"


def _count(text: str, subject: str) -> int | None:
    summed = re.search(r"\d \+ \d{1,9} = (\d{1,9})\.?$", text)
    text = digits(text)
    if leading := re.match(
        r"[\s\[({\"']*(\d{1,9})[\])}\"']*(?: ?(?:$|\n|[.!;:](?!\d)|, ?(?:because|since|as)|\(|[-–—] [a-z]))", text
    ):
        return int(leading[1])
    second_thoughts = re.split(r"\b(?:wait|recount\w*|i missed)\b", text)[-1]
    for part in [text] if second_thoughts == text else [second_thoughts, text]:
        if (stated := stated_count(part, NOUNS.get(subject, f"{re.escape(subject)}?"))) is not None:
            return stated
    if summed:
        return int(summed[1])
    totals = [
        n
        for sentence in sentences(text)
        if not _HEDGE.search(sentence)
        for n in re.findall(rf"\btotal(?: of| is| ?[:=])? ?{_N}|{_N} in (?:total|all)\b", sentence)
    ]
    other = "|".join(NOUNS[name] for name in ("nodes", "edges") if subject not in (name, "degree"))
    if totals and not (other and re.search(rf"\b{''.join(totals[-1])} (?:{other})\b", text)):
        return int("".join(totals[-1]))
    if subject == "degree":
        if (stated := stated_count(text, _TOUCHING)) is not None:
            return stated
        other = "incoming|outgoing"
        text = re.sub(r"\b(?:in|out)[- ]?degree.{0,30}?(?<![a-z\d])\d+", "", text)
    if _HEDGE.search(text) or REFUSAL.search(text) or re.search(r"\bnot \d|\?$", text):
        return None
    numbers = set(re.findall(rf"{_N}(?! (?:{other})\b)", text))
    return int(numbers.pop()) if len(numbers) == 1 else None


def read_count(text: str, question: str, subject: str = "") -> int | None:
    subject = subject or _subject(question)
    return read_declared(text, lambda part: _count(part, subject))
