"""Reading a count."""

import re
from collections.abc import Sequence

from ...core import Row
from . import numbers
from .fields import Field
from .numbers import HEDGE, NOUNS, NUMBER, TOTALLING, Mention
from .numerals import SOME_NODE, in_digits
from .prose import NEGATED, REFUSAL, SUPPOSING, cue, sentences
from .reader import Reader, Rule, Undecided
from .vocabulary import TOKEN, Vocabulary, node_names

SHORT = 160  # characters of a reply in which a number needs nothing to say what it counts

_NUMBER_ENDS = r"$|\n|[.!;:](?:\s|$)|,(?! ?\d) ?[a-z]| ?\(| [-–—] [a-z]"
_COUNTING_WORDS = r"total|num|number|count|n|of|in|the|graph|max|maximum"
_EDGES_IN_OTHER_WORDS = rf"{NOUNS['edges']}|neighbou?rs?|(?:other )?nodes?"
_NOT_ALL_EDGES = cue(
    r"incoming, outgoing, in(?! total), out, inward, outward, into, going, pointing, leaving, entering"
)
_ANOTHER_DEGREE = cue(
    "max(?:imum)?, min(?:imum)?, average, mean, median, highest, lowest, largest, smallest, next, other, every, each,"
    "all, nodes, neighbou?rs?, their, whose"
)


class CountReader(Reader[int]):
    def __init__(self, counted: str, row: Row) -> None:
        self.noun, self.row = numbers.noun_for(counted), row

    def exact(self, reply: str) -> int | None:
        return int(reply) if re.fullmatch(r"[0-9]{1,9}", reply) else None

    def prepare(self, text: str) -> str:
        # "Apollo 13" is no count. A name that is only a number is told from a count by the words round it.
        vocabulary = Vocabulary("E", [name for name in node_names(self.row).listed if not name.isdigit()])
        self.asked = set(re.findall(TOKEN, vocabulary.encode(self.row.get("question") or "")))
        in_bold = (in_digits(vocabulary.prepare(words)) for words in re.findall(r"\*\*([^*\n]{1,60})\*\*", text)[:50])
        stressed = {int(number) for words in in_bold for number in re.findall(NUMBER, words)}
        self.stressed = stressed.pop() if len(stressed) == 1 else None
        return in_digits(vocabulary.prepare(text))

    def openings(self) -> Sequence[Rule[int]]:
        return (self.leading_number,)

    def statements(self) -> Sequence[Rule[int]]:
        return self.closing_number, self.stated_count, self.only_number

    def fits(self, field: Field) -> bool:
        """For nodes, "total_nodes", "node_count" and "count" fit; "isolated_nodes" and "total_edges" do not."""
        other_words = re.sub(rf"\b(?:{self.noun}|{_COUNTING_WORDS})\b", "", field.key)
        return field.key != "in" and not other_words.strip() and not re.search(r",|\[\s*[\"']?[A-Za-z]", field.value)

    def leading_number(self, text: str) -> int | None:
        """As in "12", "12 nodes." or "12, because ..."."""
        match = re.match(rf"[\s\[({{\"']*(\d{{1,9}})[\])}}\"']*(?: (?:{self.noun}))?(?={_NUMBER_ENDS})", text)
        if match and HEDGE.search(sentences(text)[0]):
            raise Undecided
        return int(match[1]) if match else None

    def closing_number(self, text: str) -> int | None:
        """A number alone in the last paragraph, after the working."""
        match = re.search(r"[^\d:]\n\n(\d{1,9})\.?$", text[-20:])
        return int(match[1]) if match else None

    def stated_count(self, text: str) -> int | None:
        """As in "There are 12 nodes", "Nodes: 12" or "Total: 12"."""
        mentions, totals = numbers.counted(text, self.noun), list(numbers.totals(text, self.noun))
        if mentions:  # "there are 12" may count anything, so beside these it must sum up, and come last
            totals = [total for total in totals if text.endswith(total.sentence) and TOTALLING.search(total.sentence)]
        count = numbers.settled(mentions + totals, self.stressed)
        if count is not None and numbers.is_outvoted(count, text, self.noun):
            raise Undecided
        return count

    def only_number(self, text: str) -> int | None:
        """As in "Approximately 12" or "n = 12": a short reply that ends in its one number, and names nothing else."""
        found = list(re.finditer(NUMBER, text)) if len(text) <= SHORT else []
        if len(found) != 1 or "?" in text or any(words.search(text) for words in (REFUSAL, NEGATED, SUPPOSING)):
            return None
        before, after = sentences(text[: found[0].end()])[-1], text[found[0].end() :]
        others = "|".join(
            [r"(?:in|out)[- ]?degree|least|most|than|so far", *(noun for noun in NOUNS.values() if noun != self.noun)]
        )
        stands_last = re.fullmatch(r"(?: in (?:total|all|the \w+)| of them)?\W*", after)
        return int(found[0]["number"]) if stands_last and not re.search(rf"\b(?:{others})\b", before) else None


class DegreeReader(CountReader):
    """A count of the edges at the node in the question or, if it names none, the largest such count."""

    def statements(self) -> Sequence[Rule[int]]:
        return self.closing_number, self.stated_degree, self.edges_at_the_node, self.only_number

    def fits(self, field: Field) -> bool:
        return super().fits(field._replace(key=re.sub(r"\b(?:node|e\d+)\b", "", field.key))) and field.key != "node"

    def _is_of_the_node_asked(self, mention: Mention) -> bool:
        named_after = re.findall(TOKEN, mention.words)  # the degree of E9
        named_before = re.findall(rf"({TOKEN})(?:'s|,? (?:which |that )?has(?: an?)?(?: total)?) $", mention.lead_up)
        is_of_that_node = set(named_after[:1] + named_before) <= self.asked | {SOME_NODE}
        is_of_another = not named_after and not named_before and _ANOTHER_DEGREE.search(mention.before)
        return not self.asked or (is_of_that_node and not is_of_another)

    def stated_degree(self, text: str) -> int | None:
        """As in "The degree of E9 is 3", or "... for a total of 3"."""
        degrees = list(filter(self._is_of_the_node_asked, numbers.counted_after(text, self.noun)))
        totals = numbers.totals(text, f"{self.noun}|{NOUNS['edges']}")
        mentions = degrees or [total for total in totals if "graph" not in total.before + total.after]
        return numbers.settled(mentions, self.stressed)

    def edges_at_the_node(self, text: str) -> int | None:
        """As in "E9 has 4 edges", if the reply has no other number."""
        match = re.search(
            rf"({TOKEN}|\bit)[a-z ]{{1,40}} (?:{NUMBER}|no) (?:{_EDGES_IN_OTHER_WORDS})\b(.{{0,80}})", text
        )
        if not match or len(set(re.findall(NUMBER, text))) > 1 or HEDGE.search(text) or SUPPOSING.search(text):
            return None
        is_of_another = self.asked and match[1] not in (*self.asked, "it", SOME_NODE)
        is_a_part = _NOT_ALL_EDGES.search(sentences(match[3] + ".")[0]) or re.search(r"\b(?:another|also|then)\b", text)
        return None if is_of_another or is_a_part else int(match["number"] or 0)
