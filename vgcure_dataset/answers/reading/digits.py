"""Turning every way of writing a count into digits, and removing the digits that count nothing."""

import re

SOME_NODE = "\U000ffffd"  # a token for a thing that goes by a number

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_UNITS = {word: value for value, word in enumerate(f"{_SMALL} sixteen seventeen eighteen nineteen".split())}
_TENS = {
    word: 10 * value
    for value, word in enumerate(("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"), 2)
}
_UNDER_100 = rf"(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(list(_UNITS)[1:10])}))?|{'|'.join(_UNITS)}"
_IN_WORDS = re.compile(rf"\b(?:(?:one|a) hundred(?:(?: and)? (?:{_UNDER_100}))?|{_UNDER_100})\b")  # "twenty-one"
_PRONOUN = re.compile(  # "each one", "one by one"
    r"\b(?:no|each|this|that|which|every|any|the|another|last) one\b"
    r"|\bone (?:by one|at a time|of(?! which| them)|another|can|could|must)\b"
)
_WORD = r" (?!(?:plus|minus|times|and|is|are|equals|gives|makes)\b)[a-z-]{1,12}\b"
_TERM = rf"\(?\d{{1,9}}\)?(?:{_WORD}){{0,6}}+(?: ?\([^()]{{0,80}}\))?"  # "2", "2 (in)", "2 incoming edges"
_EQUALS = r"(?:\s?=|,? (?:which |that )?(?:is|equals|gives|giving|makes|making)(?: us)?) ?"
_IN_A_FORMULA = r"(?:\([^()\n]{0,80}\)|(?! and | is )[^=:;,.()\n])"
# What is rewritten so that no term can be taken for the total, in order, with an example of each.
_SUMS = (
    (rf"(?<![\w.]){_TERM}(?: ?(?:[-+×x/÷]|plus|minus|times) ?{_TERM}){{1,40}}+{_EQUALS}(?=\d)", "= "),  # 2 + 1 = 3
    (rf"(?:(?<=[=:])|(?<= is))(?={_IN_A_FORMULA}{{1,120}}?[+×/]){_IN_A_FORMULA}{{1,200}}+\s?=", " ="),  # = in + out =
    (r"\s?=(?:\s{0,2}=)++", " ="),
    (rf"(?<![\w.]){_TERM}(?: ?[+×] ?{_TERM}){{1,40}}+", "a sum"),  # 2 + 1, with no result
)
_NAMING = r"(?:numbered|label+ed|labels?|named|ranging|ids?)"
_THING = r"(?:node|vertex|edge|component|group|cluster)"

# What is rewritten, in order, with an example of each.
_CLEANING = (
    (r"(?<!half )\ba dozen\b", "12"),
    (r"(?<=\d)\.0+\b", ""),  # 7.0
    (r"(?<=\d) ?\(\d{1,9}\)", ""),  # fourteen (14)
    (r"\b(?:step|stage|part|option|figure|row|column|level|layer) \d{1,3}\b:?", "next,"),  # Step 1
    (rf"\b{_THING} (?:#|no\. )?\d{{1,3}}\b(?! (?:nodes|edges)\b)", SOME_NODE),  # Edge 3
    (r'(?<=degree of )"?\d{1,9}"?(?=,| is\b| ?=)(?=[a-z ,=]{1,40}\d\W{0,3}$)', SOME_NODE),  # the degree of 4 is 2
    (
        rf"\b{_NAMING}(?: go| run| range)?(?: from| between)? \d+ ?(?:to|through|and|[-–]) ?\d+",
        "named",
    ),  # numbered 1 to 9
    (r"\bnot \d{1,9},? but (?=\d)", ""),  # not 3 but 1
    (r"\|v\|", "number of nodes"),
    (r"\|e\|", "number of edges"),
)


def _value(words: re.Match[str]) -> str:
    hundreds, _, rest = words[0].rpartition("hundred")
    parts = re.split(r"[- ]", rest)
    return str((100 if hundreds else 0) + sum(_TENS.get(part) or _UNITS.get(part, 0) for part in parts))


def without_sums(text: str) -> str:
    """Text in which a sum is its result.

    >>> without_sums("degree = in + out = 2 (from the left) + 3 = 5")
    'degree = 5'
    """
    for pattern, replacement in _SUMS:
        text = re.sub(pattern, replacement, text)
    return text


def in_digits(text: str) -> str:
    """Lower-case text in which numbers are digits, a sum is its result, and nothing else is numbered.

    >>> in_digits("Step 1: Twenty-one nodes, and 2 + 1 = 3 edges")
    'next, 21 nodes, and = 3 edges'
    """
    text = _IN_WORDS.sub(_value, _PRONOUN.sub("it", text.lower()))
    for pattern, replacement in _CLEANING:
        text = re.sub(pattern, replacement, text)
    return without_sums(text)
