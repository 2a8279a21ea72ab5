"""What a reply says of how many there are of something. All text here has been through ``in_digits``.

Working is full of numbers, so one counts only if the words round it show that it is about all of the things asked for.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from .prose import CONCLUDING, GOING_ON, HYPOTHETICAL, NEGATED, any_of, assertions, cue
from .reader import Undecided, unless_undecided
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
_INTRODUCING = re.compile(  # what may come before "9 nodes"
    r"^\W*$|\b(?:total|count|answer|number|are|is)\W{0,3}[:=] ?$|= ?$|"
    + any_of(
        "has, have, contains?, containing, shows?, showing, depicts?, includ(?:es?|ing), of, are, is, be, see, count,"
        "counted, find, found, traced?, get, got, gives?, giving, makes?, making, yields?, leaves?, identif(?:y|ied),"
        "and, all, by, total to, the, these, those, that's, there's, in,"
        "connect(?:s|ing)?, link(?:s|ing), join(?:s|ing), among"
    )
    + r"(?: us| me)?(?: (?:exactly|only|just|about|approximately|around|indeed|clearly|therefore|thus|actually))? $"
)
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
_THE_GRAPH = r"(?:the|this) (?:\w+ )?graph"
_THE_GRAPH_HAS = re.compile(rf"^\W*{_THE_GRAPH} (?:\w+ )?(?:has|contains) (?:exactly |a total of )?$")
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
    def rest(self) -> str:
        return self.sentence[self.place[1] + len(self.words) :][:100]

    @property
    def names_the_graph(self) -> bool:
        return bool(_THE_GRAPH_HAS.search(self.before) or re.match(rf" in {_THE_GRAPH}\W*$", self.after))


def _is_stated_outright(mention: Mention) -> bool:
    """Whether a number is not denied, supposed, or given as a bound."""
    is_supposed = HYPOTHETICAL.search(mention.lead_up) or re.match(r" (?:if|unless)\b", mention.after)
    is_imagined = re.search(r"\bwould (?!be\b)", mention.before)  # "removing it would leave 9 edges"
    return not (is_supposed or is_imagined or _BOUND.search(mention.before) or NEGATED.search(mention.before))


def noun_for(counted: str) -> str:
    """A pattern for the words by which a reply may call what is counted."""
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
        describes_the_graph = mention.before.endswith("with ") and re.search(r"graph|\d", mention.lead_up)
        is_closed = _CLOSING.match(mention.after) or (mention.after.startswith(" here") and mention.place[0] == 0)
        is_whole = (_INTRODUCING.search(mention.before) or describes_the_graph) and is_closed
        is_of_a_node = _OF_A_NODE.search(mention.before) or _AT_A_NODE.match(mention.after)
        denies_something = mention.words.startswith("no") and not re.match(r"\W*$| (?:in|and|at all)\b", mention.after)
        if is_whole and not (is_of_a_node or denies_something or _is_of_a_part(mention, noun)):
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
    others = "|".join(other for other in NOUNS.values() if other != noun and (noun, other) != _COUNTED_BY)
    is_of_another = re.search(rf"\b(?:{others}|degrees)\b", words) or HYPOTHETICAL.search(words)
    is_of_all = (words.startswith("=") or _ADDING_UP.search(words)) and not GOING_ON.search(" ".join(said[place + 1 :]))
    return int(match["number"]) if is_of_all and not is_of_another else None


def settled(mentions: list[Mention], in_bold: int | None = None) -> int | None:
    """The one number that the mentions give or, if they differ, the last one if it sums them up.

    >>> read("count", "I see 8 nodes. With the hidden one, the total is 9 nodes.")
    9
    >>> read("count", "I see 8 nodes. I see 9 nodes.") is None
    True
    """
    if not mentions:
        return None
    # "The graph has 9 nodes", or the one number in bold, outweighs passing mentions, but not a later total.
    if plainest := [mention for mention in mentions if mention.names_the_graph or mention.value == in_bold]:
        later = [mention for mention in mentions if mention > max(plainest)]
        mentions = plainest + [mention for mention in later if TOTALLING.search(mention.sentence)]
    last = max(mentions)
    is_in_conflict = any(mention.value != last.value for mention in mentions) and not TOTALLING.search(last.sentence)
    if is_in_conflict or HEDGE.search(last.sentence):
        raise Undecided
    return last.value


def is_outvoted(value: int, text: str, noun: str) -> bool:
    """Whether the reply's last sentence sums up to other numbers, in words that were not understood."""
    last = "".join(assertions(text)[-1:])
    numbers = {int(number) for number in re.findall(rf"{NUMBER} (?:[a-z]+ )?(?:{noun})\b", last)}
    is_in_passing = HYPOTHETICAL.search(last) or re.search(r"\beach\b", last)
    return bool(numbers) and value not in numbers and bool(TOTALLING.search(last)) and not is_in_passing


def with_noun(text: str, noun: str) -> list[Mention]:
    """Each number that stands with the noun, on either side of it."""
    return [*noun_then_number(text, noun), *number_then_noun(text, noun)]


def count_of(text: str, counted: str) -> int | None:
    """The number of nodes, edges or the like that the text states, as one part of a record."""
    return unless_undecided(lambda: settled(with_noun(text, NOUNS[counted])))
