"""Reading a count."""

import re
from functools import cached_property

from ...core import Row
from . import count_mentions
from .count_mentions import NOUNS, NUMBER, Mention
from .digits import SOME_NODE, in_digits
from .json_fields import Field
from .prose import ADDING, GOING_ON, HYPOTHETICAL, NEGATED, REFUSAL, cue, sentences
from .reader import Reader, Rules
from .vocabulary import TOKEN, Vocabulary, node_names

SHORT = 160  # characters of a reply in which a number needs nothing to say what it counts

_NUMBER_ENDS = r"$|\n|[.!;:](?:\s|$)|,(?! ?\d) ?[a-z]| ?\(| [-–—] [a-z]| (?:= )?a sum"
_COUNTING_WORDS = r"total|num|number|count|n|of|in|the|graph|max|maximum"
_NOT_ALL_EDGES = cue(
    r"incoming, outgoing, in(?! total), out, inward, outward, into, going, pointing, leaving, entering"
)
_ANOTHER_DEGREE = cue(
    "max(?:imum)?, min(?:imum)?, average, mean, median, highest, lowest, largest, smallest, next, other, every, each,"
    "all, nodes, neighbou?rs?, their, whose"
)


class CountReader(Reader[int]):
    """How many there are of what is ``counted``, which is a plural noun."""

    form = r"\d+|\[\d+\]"

    def __init__(self, row: Row, counted: str) -> None:
        super().__init__(row)
        self.noun = count_mentions.noun_for(counted)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The name "Apollo 13" is no count. A name that is only a number is told from a count by the words round it."""
        return Vocabulary("E", [name for name in node_names(self.row).listed if not name.isdigit()])

    def exact(self, reply: str) -> int | None:
        return int(reply) if re.fullmatch(r"[0-9]{1,9}", reply) else None

    def prepare(self, text: str) -> str:
        return in_digits(self.vocabulary.prepare(text))

    def accounts_for(self, answer: int, text: str) -> bool:
        for name in self.asked:  # what is said of any other node is about something else
            text = text.replace(self.vocabulary.token(name), "it")
        return count_mentions.has_the_last_word(answer, text, self.noun)

    def may_hold_the_answer(self, field: Field) -> bool:
        """For nodes, "total_nodes", "node_count" and "count" fit; "isolated_nodes" and "total_edges" do not."""
        other_words = re.sub(rf"\b(?:{self.noun}|{_COUNTING_WORDS})\b", "", field.key)
        return field.key != "in" and not other_words.strip() and not re.search(r",|\[\s*[\"']?[A-Za-z]", field.value)

    def leading_number(self, text: str) -> int | None:
        """A number that opens the reply, and is not the start of a sentence about something else.

        >>> read("count", "12, because there are 3 rows of 4.")
        12
        """
        match = re.match(rf"[\s\[({{\"']*(\d{{1,9}})[\])}}\"']*(?: (?:{self.noun}))?(?={_NUMBER_ENDS})", text)
        return int(match[1]) if match else None

    def closing_sum(self, text: str) -> int | None:
        r"""A sum that is the reply's last and largest number. The smaller numbers before it are its subtotals.

        >>> read("count", "On the left:\n- Nodes: 7\n\nAdding those on the right:\n7 + 5 = 12")
        12
        """
        return count_mentions.closing_sum(text, self.noun)

    def stated_count(self, text: str) -> int | None:
        """The number that the reply gives for all of what is counted, or as its total.

        >>> read("count", "The graph has 9 nodes and 12 edges.", "How many edges does this graph have?")
        12
        """
        mentions, totals = count_mentions.with_noun(text, self.noun), list(count_mentions.totals(text, self.noun))
        if mentions:  # "there are 12" may count anything, so beside these it must sum up, and come last
            totals = [total for total in totals if text.endswith(total.sentence) and total.sums_up]
        return count_mentions.settled(mentions + totals)

    def only_number(self, text: str) -> int | None:
        """The one number of a short reply that ends in it, and names nothing else.

        >>> read("count", "Approximately 12")
        12
        """
        found = list(re.finditer(NUMBER, text)) if len(text) <= SHORT else []
        if len(found) != 1 or "?" in text or any(words.search(text) for words in (REFUSAL, NEGATED, HYPOTHETICAL)):
            return None
        before, after = sentences(text[: found[0].end()])[-1], text[found[0].end() :]
        others = "|".join(
            [r"(?:in|out)[- ]?degree|least|most|than|so far", *(noun for noun in NOUNS.values() if noun != self.noun)]
        )
        ending = r"(?: in (?:total|all|the \w+)| of them)?\W*+(?:(?<=\n\n).*)?"  # perhaps with a last paragraph
        stands_last = re.fullmatch(ending, after) and not GOING_ON.search(after)
        return int(found[0]["number"]) if stands_last and not re.search(rf"\b(?:{others})\b", before) else None

    opening_rules = (leading_number,)
    statement_rules: Rules[int] = (closing_sum, stated_count, only_number)


class DegreeReader(CountReader):
    """A count of the edges at the node in the question or, if it names none, the largest such count."""

    def may_hold_the_answer(self, field: Field) -> bool:
        without_the_node = field._replace(key=re.sub(r"\b(?:node|e\d+)\b", "", field.key))
        return field.key != "node" and super().may_hold_the_answer(without_the_node)

    def _is_of_the_node_asked(self, mention: Mention) -> bool:
        asked = {SOME_NODE, *map(self.vocabulary.token, self.asked)}
        named_after = re.findall(TOKEN, mention.words)  # the degree of E9
        named_before = re.findall(rf"({TOKEN})(?:'s|,? (?:which |that )?has(?: an?)?(?: total)?) $", mention.lead_up)
        is_of_that_node = set(named_after[:1] + named_before) <= asked
        is_of_another = not named_after and not named_before and _ANOTHER_DEGREE.search(mention.before)
        return not self.asked or (is_of_that_node and not is_of_another)

    def edges_at_the_node(self, text: str) -> int | None:
        """The number of edges at the node, if the reply has no other number.

        >>> read("count", "E9 has 4 edges.", "What is the degree of E9?")
        4
        """
        counted = rf"(?:{NOUNS['edges']}|neighbou?rs?|(?:other )?nodes?|degrees?)\b"
        match = re.search(rf"({TOKEN}|\bit)[a-z ]{{1,40}} (?:{NUMBER}|no) {counted}([^.]{{0,80}})", text)
        if not match or len(set(re.findall(NUMBER, text))) > 1 or HYPOTHETICAL.search(text):
            return None
        is_of_another = self.asked and match[1] not in ("it", SOME_NODE, *map(self.vocabulary.token, self.asked))
        is_a_part = _NOT_ALL_EDGES.search(match[3]) or ADDING.search(text) or "then" in text
        return None if is_of_another or is_a_part else int(match["number"] or 0)

    def stated_degree(self, text: str) -> int | None:
        """The degree that the reply gives for the node that was asked about, or else its total.

        >>> read("count", "The degree of E2 is 5. The degree of E9 is 3.", "What is the degree of E9?")
        3
        """
        degrees = list(filter(self._is_of_the_node_asked, count_mentions.noun_then_number(text, self.noun)))
        totals = count_mentions.totals(text, f"{self.noun}|{NOUNS['edges']}")
        mentions = degrees or [total for total in totals if "graph" not in total.before + total.after]
        return count_mentions.settled(mentions)

    statement_rules = (CountReader.closing_sum, stated_degree, edges_at_the_node, CountReader.only_number)
