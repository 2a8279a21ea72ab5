"""What a reply says of how many there are of something. All text here has been through ``in_digits``.

Working is full of numbers, so one counts only if the words round it show that it is about all of the things asked for.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from .prose import (
    ADDING,
    CONCLUDING,
    GOING_ON,
    HYPOTHETICAL,
    NEGATED,
    any_of,
    assertions,
    cue,
)
from .reader import Undecided, agreed, unless_undecided
from .vocabulary import TOKEN

NUMBER = r"(?<![\w.-])(?P<number>\d{1,9})(?![\w%]|[.,]\d|-[a-z])"
NOUNS = {
    "nodes": r"nodes?|vertices|vertex|vertexes|circles?|entities",
    "edges": r"edges?|lines?|arrows?|links?|connections?|arcs?",
    "degree": r"(?<!in-)(?<!out-)(?<!in )(?<!out )(?:degree(?: centrality)?|deg)",
    "colors": r"colou?rs?",
    "components": r"components?",
    "isolates": r"isolates?|isolated(?: (?:nodes?|vertices|vertex|dots?|points?))?",
}
_COUNTED_BY = (NOUNS["degree"], NOUNS["edges"])  # a degree is a number of edges
HEDGE = re.compile(
    r"\d(?: [a-z]+)?[ ,(]{0,3}(?:or|[-–/]|to|maybe|perhaps|possibly)(?: maybe| possibly| perhaps| even)? ?\d"  # 9 or 10
    r"|between \d+ and \d|\d\+(?! ?\d)"
    r"|\b(?:could|might|may)(?: also| well)? be (?:as \w+ as )?\d"  # 14, though it could be 15
)
TOTALLING = re.compile(
    CONCLUDING.pattern + "|" + any_of("total, in all, final, maximum, max, highest, largest, (?<!at )most")
)

_SUMMING_UP = re.compile(TOTALLING.pattern + "|" + any_of("gives, giving, makes, making, for a(?= $)"))
_ADDING_UP = cue(r"add\w*, plus, with, together, combin\w+, summing, total, in all, so, thus, therefore")
_CLAUSE_END = re.compile(
    r"[,;(] ?|: (?=\D)| "
    + any_of("but, while, whereas, although, though, because, since, so(?! far), including, of which")
)
_BOUND = re.compile(r"(?:at least|at most|(?:more|less|fewer) than|over|up to) $")
_ADJECTIVE = any_of(  # those that leave "nodes" meaning all of them
    "distinct, unique, different, separate, individual, total, labell?ed, named, numbered, visible, directed,"
    "undirected, circular, connected, disconnected, disjoint, black, straight, such"
)
_A_PLACE = cue(
    "left, right, top, bottom, upper, lower, corner, cent(?:er|re|ral), middle, side, half, rim, hub, outer, inner,"
    "row, clusters?, groups?, components?, subgraph, triangle, cycle, chain, branch"
)
_A_STEP = cue("each, every, per, between \\d, so far, first, then, next, more, another, other, additional, remaining")
_CLOSING = re.compile(  # what may follow it: "in total", but not "have no arrow"
    rf"\W*$|\W*(?:from )?{TOKEN} ?(?:to|through|[-–,])|(?!\W*\d)\W*"
    + any_of(
        "in (?:total|all|the|this), total, altogether, overall, and, connect(?:ed|ing| the), link(?:ed|ing),"
        "join(?:ed|ing), among, between (?:the|them|its|these), labell?ed, named, numbered, present, visible, shown,"
        r"drawn, appears? in the, arranged, namely, as, represent\w+, which are,"
        "are (?:visible|present|shown|drawn|in the),"
        r"(?:that|which) (?:(?:connect|link|join)s? (?:the|them|its|these|all|pairs)|are \w+ed by \d+),"
        r"(?:that |which )?(?:(?:i|we) can see|(?:make up|form) th\w+ graph),"
        r"with (?:the )?(?:labels|names|no isolate\w*|\d+)"
    )
)
_OF_A_NODE = re.compile(rf"{TOKEN}\W*(?:has|have|with|:|→)")  # "E1 has 3 edges"
_AT_A_NODE = re.compile(rf" (?:\w+ ){{0,2}}(?:to|from|at|of|with) (?:node )?{TOKEN}(?! ?(?:to|through|[-–]))")
_OF_A_KIND = re.compile(r"\b(?:isolated|incoming|outgoing|leaf|in|out|with|average)[ -]$")  # "isolated nodes: 2"
_IS = r"(?: ?[:=|]| (?:is|are|equals?|would be|should be|must be|comes to)(?: ?:)?)"
_ADVERB = r"(?: (?:therefore|thus|exactly|equal to|indeed|then|actually|just))?"


class Mention(NamedTuple):
    """A number, the words that tie it to a noun, and the rest of its clause on each side."""

    place: tuple[int, int]  # its sentence's number, and its position there
    value: int
    sentence: str
    before: str
    words: str
    after: str

    @property
    def lead_up(self) -> str:
        """Its sentence so far, from any word that starts to sum up."""
        return _SUMMING_UP.split(self.sentence[max(0, self.place[1] - 300) : self.place[1]])[-1]

    @property
    def sums_up(self) -> bool:
        """Whether it is given as a total, or for the whole graph."""
        return bool(TOTALLING.search(self.sentence)) or "graph" in self.before + self.after[:20]

    @property
    def rest(self) -> str:
        return self.sentence[self.place[1] + len(self.words) :][:100]


def _is_stated_outright(mention: Mention) -> bool:
    """Whether a number is not denied, supposed, or given as a bound."""
    is_supposed = HYPOTHETICAL.search(mention.lead_up) or re.match(r" (?:if|unless)\b", mention.after)
    is_imagined = re.search(r"\bwould (?!be\b)", mention.before)  # "removing it would leave 9 edges"
    return not (is_supposed or is_imagined or _BOUND.search(mention.before) or NEGATED.search(mention.before))


def noun_for(counted: str) -> str:
    """A pattern for the words by which a reply may call what is counted."""
    if counted == "flow":  # not among the NOUNS, each of which rules out a number as a count of any other
        return r"flow|units?(?: of flow)?"
    return NOUNS.get(counted) or re.escape(counted) + ("?" if counted.endswith("s") else "")


def _mentions(text: str, pattern: str) -> Iterator[Mention]:
    """Each match that is stated outright."""
    for number, sentence in enumerate(assertions(text)):
        for match in _compiled(pattern).finditer(sentence):
            before = _CLAUSE_END.split(sentence[max(0, match.start() - 200) : match.start()])[-1]
            after = _CLAUSE_END.split(sentence[match.end() : match.end() + 200], maxsplit=1)[0]
            mention = Mention((number, match.start()), int(match["number"] or 0), sentence, before, match[0], after)
            if _is_stated_outright(mention):
                yield mention


_compiled = cache(re.compile)


def _is_of_a_part(mention: Mention, noun: str) -> bool:
    """Whether the number is of one region of the picture, or a step on the way."""

    def without_counts(words: str) -> str:
        return re.sub(rf"{noun}|\d+ (?:\w+ )?components?", "", words)

    clause = mention.before + mention.words + re.split(r"\b(?:and|with)\b", mention.after)[0]
    return bool(_A_STEP.search(clause) or _A_PLACE.search(without_counts(f"{mention.lead_up} {clause}")))


def number_then_noun(text: str, noun: str) -> Iterator[Mention]:
    """Each "9 distinct nodes" or "no edges" that is about all of them.

    >>> read("count", "There are 4 nodes on the left. In all, I count 9 distinct nodes.")
    9
    """
    for mention in _mentions(text, rf"(?:{NUMBER}|\bno) (?:{_ADJECTIVE},? ){{0,3}}(?:{noun})\b"):
        is_closed = _CLOSING.match(mention.after) or (mention.after.startswith(" here") and mention.place[0] == 0)
        is_of_a_node = _OF_A_NODE.search(mention.before) or _AT_A_NODE.match(mention.after)
        denies_something = mention.words.startswith("no") and not re.match(r"\W*$| (?:in|and|at all)\b", mention.after)
        if is_closed and not (is_of_a_node or denies_something or _is_of_a_part(mention, noun)):
            yield mention


def noun_then_number(text: str, noun: str) -> Iterator[Mention]:
    r"""Each "nodes: 9", "the number of nodes is 9" or "a degree of 3" that is about all of them.

    >>> read("count", "Isolated nodes: 2\nNodes: 9\nEdges: 14")
    9
    """
    is_degree = noun == NOUNS["degree"]
    scope = r"(?: ?\([^()]{0,40}\)| (?:of|in|for|at|shown|present|visible|found)\b[^\d.:=]{0,70}?)?"
    link = rf"(?:{scope}{_IS}{'| of|' if is_degree else ''})"
    for mention in _mentions(
        text, rf"\b(?:{noun})\b(?: count| total| number)?{link}{_ADVERB} ?[\[\"'=: ]{{0,3}}{NUMBER}"
    ):
        starts_a_list = re.match(r" ?(?:,|and|→|->) ?\d+ ?(?:[,.)\]]|$)", mention.rest)  # "the nodes are 1, 2, 3"
        if starts_a_list or _OF_A_KIND.search(mention.before):
            continue
        counts_another = re.match(rf" (?!(?:in|and|total|as|which|{noun})\b|\w+:)[a-z]", mention.after)
        is_of_a_node = re.search(TOKEN, mention.before + mention.words)
        if is_degree or not (counts_another or is_of_a_node or _is_of_a_part(mention, noun)):
            yield mention


def totals(text: str, noun: str) -> Iterator[Mention]:
    """Each "total: 9", "that makes 9" or closing "= 9" that names no other thing.

    >>> read("count", "The top row has 4 and the bottom row has 5. That makes 9.")
    9
    """
    summing = (
        rf"\btotal(?: count| number)?(?: of| to|{_IS})?|\b(?:final|overall) (?:count|number|tally){_IS}"
        r"|\b(?:that|which|this) (?:makes|gives|adds up to|comes to)(?: us)?"
    )
    ending = rf" ?(?:$|[.!,;(]|in (?:total|all|the)\b|(?:{noun})\b)"
    others = "|".join(NOUNS[name] for name in ("nodes", "edges", "degree") if NOUNS[name] not in noun)
    for mention in _mentions(text, rf"(?:(?:{summing})(?: =)?|\bthere are|\bi (?:count|get)|=) ?{NUMBER}(?={ending})"):
        is_of_another = re.search(rf"\b(?:{others}|(?:in|out)[- ]?degree|incoming|outgoing|sum)\b", mention.before)
        is_narrowed = not _CLOSING.match(re.sub(rf"^ (?:{noun})\b", "", mention.after))
        is_working = mention.words.startswith("=") and not text.rstrip(". ").endswith(mention.words)
        if not (is_of_another or is_narrowed or is_working or _is_of_a_part(mention, noun)):
            yield mention


def closing_sum(text: str, noun: str) -> int | None:
    """The result of a sum, if it is the text's last and largest number, and is of all that is counted."""
    said = ["", "", *assertions(text)]
    place = max((place for place, sentence in enumerate(said) if re.search(r"\d", sentence)), default=1)
    above, last = said[place - 1 : place + 1]
    match = re.search(rf"= {NUMBER}(?: (?:{noun}))?(?: in total)?\W*$", last)
    if not match or int(match["number"]) < max(map(int, re.findall(NUMBER, text))):
        return None
    words = f"{above} {last}" if last.startswith("=") and above.endswith(":") else last
    is_of_another = re.search(rf"\b(?:{_other_nouns(noun)}|degrees)\b", words) or HYPOTHETICAL.search(words)
    is_of_all = (words.startswith("=") or _ADDING_UP.search(words)) and not GOING_ON.search(" ".join(said[place + 1 :]))
    return int(match["number"]) if is_of_all and not is_of_another else None


def settled(mentions: list[Mention]) -> int | None:
    """The last number that sums up or is said of the whole graph; else the one number that all mentions give.

    >>> read("count", "I see 8 nodes. With the hidden one, the total is 9 nodes.")
    9
    >>> read("count", "I see 8 nodes. I see 9 nodes.") is None
    True
    """
    if not mentions:
        return None
    final = [mention for mention in mentions if mention.sums_up]
    last = max(final or mentions)
    if HEDGE.search(last.sentence):
        raise Undecided
    return last.value if final else agreed([mention.value for mention in mentions])


def _other_nouns(noun: str) -> str:
    return "|".join(other for other in NOUNS.values() if other != noun and (noun, other) != _COUNTED_BY)


def _without_other_counts(text: str, noun: str) -> str:
    """The text without the numbers that it says are of something else."""
    counted = f"{noun}|{NOUNS['edges']}|neighbou?rs" if noun == NOUNS["degree"] else noun
    others, word = _other_nouns(noun), rf"(?!{counted})[a-z-]{{2,20}}"
    of_something_else = (
        rf"\b\d++ (?:{word} ){{0,2}}?(?:{others})\b",  # 14 black edges
        rf"\b(?!1 )\d++ (?:{word} ){{0,2}}?{word}[^\Wsiua]s\b(?: of \d+)?",  # 3 rows of 4
        rf"\b(?:{others}|degrees)\b(?: {word}){{0,3}}[:=\s]{{1,4}}\d+",  # the edges come to 14
        rf"{TOKEN}(?:(?:,? which)? has|,? with|:) (?:a )?(?:degree (?:of )?)?\d+|degree of {TOKEN} is \d+",  # E2 has 3
        rf"\b\d++ (?:{counted}) each\b|\beach\b[a-z ]{{0,40}}\d+",  # each has 2
    )
    return re.sub("|".join(of_something_else), "", text)


def has_the_last_word(count: int, text: str, noun: str) -> bool:
    """Whether the numbers after the last mention of a count are of other things, add up to it, or are parts of it.

    >>> read("count", "There are 12 nodes (5 red, 7 blue) and 14 edges."), read("count", "11 nodes. Make that 12.")
    (12, None)
    """
    rest = re.split(rf"(?<![\w.-]){count}\b", _without_other_counts(text, noun))[-1]
    its_sentence = re.split(r"[.\n]", rest, maxsplit=1)[0]
    if not any(words.search(its_sentence) for words in (ADDING, GOING_ON, _A_STEP)):
        a_part = rf"(?:, |\band |\bwhich )\d+ (?:of|(?:{noun}) (?:is|are))\b"  # and 3 of them are leaves
        rest = re.sub(a_part, "", its_sentence) + rest[len(its_sentence) :]
    later = [int(number) for number in re.findall(NUMBER, rest)]
    return not later or sum(later) == count


def with_noun(text: str, noun: str) -> list[Mention]:
    """Each number that stands with the noun, on either side of it."""
    return [*noun_then_number(text, noun), *number_then_noun(text, noun)]


def count_of(text: str, counted: str) -> int | None:
    """The number of nodes, edges or the like that the text states, as one part of a record."""
    return unless_undecided(lambda: settled(with_noun(text, NOUNS[counted])))
