"""Reading a list of names."""

import re
from collections.abc import Sequence
from functools import cached_property

from ...core.lists import read_list
from .fields import Field
from .offers import ARROW, LISTS, RUN, Offer, Offers, without_asides
from .prose import CONCLUDING, CUT, SUPPOSING, cue, sentences, statements
from .reader import Reader, Rule, Undecided
from .vocabulary import TOKEN, Vocabulary

LAST_OFFERS = 30  # that are weighed

_FIRST_PARAGRAPH_END = re.compile(rf"\n\n|\n(?!- |{TOKEN}|{CUT})|\.\s(?!{TOKEN}\s*(?:$|\n))")
_INVENTED = r"[\"']?[A-Z]\w{0,30}(?: [A-Z0-9]\w{0,30}){0,3}[\"']?"  # an item that looks like a name
_EITHER = re.compile(rf"{TOKEN}\W?,? (?:or|(?:and |or )?(?:maybe|possibly|perhaps)) \W?{TOKEN}")
_NOTHING = re.compile(
    r"^\W{0,9}(?:none|nothing|empty(?: list| set)?|∅)\W{0,9}(?:$|[.\n]| of\b)|\b(?:is|are) (?:none|empty)\b"
    r"|(?:\bno|(?:not|n't) have any) (?:such |common |out-|outgoing )*+"
    r"(?:nodes?|neighbou?rs?|relations?|entities|films?)\b(?! (?:label|named|called))",
    re.I,
)
_WORDED_AS_THE_ANSWER = re.compile(
    rf"(?:^\W*|, )(?:the|these|its|\w+'s)\b(?P<qualifiers>[^:,]{{0,120}}?)\b(?:is|are)\b|^\W*{LISTS}\W*$", re.I
)
_LABELLED = re.compile(r"(?P<qualifiers>[A-Za-z ]{1,40}):")  # "Neighbors: E1, E2"
_EMPTY_WORD = re.compile(  # one that leaves "the nodes" meaning those asked for
    r"(?:node|neighbor|relation|answer|result|one|list|set|name|label|condition)s?|(?:satisf|match|meet|qualif)\w*"
    r"|all|only|final|correct(?:ed)?|requested|common|direct(?:ly)?|connect\w+|required|resulting|both|two|three|four|five|that|which|of|to"
    r"|the|this|in|graph|intersection|entit\w+"
)
_BESIDES = cue("(?<!each )other, else, further, besides, remaining, except, incoming, in-neighbou?rs?")
_KEY_OF_SOMETHING_ELSE = cue(
    r"edges?, all, intermediate, middle, source, start, first, query, given, path, in, e\d+, excluded, not, non"
)


def _denies(sentence: str) -> bool:
    return bool(_NOTHING.search(sentence)) and not SUPPOSING.search(sentence) and not _BESIDES.search(sentence)


class ListReader(Reader[list[str]]):
    """The distinct names that a reply gives, in its order.

    ``others`` are the names of the other kind: relations, if nodes are asked for. Those in the question are its
    conditions.
    """

    def __init__(self, vocabulary: Vocabulary, question: str = "", others: Vocabulary | None = None) -> None:
        self.vocabulary, self.question, self.others = vocabulary, question, others or Vocabulary("R")

    @cached_property
    def asked(self) -> set[str]:
        return self.vocabulary.found_in(self.question)

    @cached_property
    def conditions(self) -> set[str]:
        return self.others.found_in(self.question)

    @cached_property
    def offers(self) -> Offers:
        return Offers(self.vocabulary, self.asked)

    def exact(self, reply: str) -> list[str] | None:
        try:
            names = read_list(reply) if reply.startswith("[") and reply.endswith("]") else []
        except (ValueError, RecursionError):
            return None
        is_known = all(isinstance(name, str) for name in names) and all(map(self.vocabulary.knows, set(names)))
        return list(dict.fromkeys(names)) if names and is_known else None

    def prepare(self, text: str) -> str:
        # Neither "(not E4)" nor "neighbors of [E5]" is a list of answers.
        denied = rf" ?\(not [^()]{{1,60}}\)|(?<={TOKEN}),(?: but)? not {RUN}(?=\.|$)"
        return re.sub(rf"{denied}|(?<=\bof )\[({TOKEN})\]", r"\1", self.vocabulary.prepare(text))

    def openings(self) -> Sequence[Rule[list[str]]]:
        return self.leading_list, self.leading_names

    def statements(self) -> Sequence[Rule[list[str]]]:
        return self.stated_names, self.stated_none

    def fits(self, field: Field) -> bool:
        repeats_the_question = not field.value.startswith("[") and self.asked & self.vocabulary.found_in(field.value)
        return not repeats_the_question and not _KEY_OF_SOMETHING_ELSE.search(field.key)

    def leading_list(self, text: str) -> list[str] | None:
        """As in "[E1, E7]", whatever follows."""
        match = re.match(rf"(?:(?!{TOKEN})[^\w\[{{\n]){{0,9}}({LISTS})(?! ?(?:{ARROW}|:))", text)
        if not match:
            return None
        rest = text[match.end() :]
        if re.match(r"\s*\(?or\b", rest):
            raise Undecided
        more_were_coming = rest != CUT and re.match(rf"[\s,]*+(?:\[[^\]{CUT}]*+)?{CUT}", rest)
        return None if more_were_coming else self.offers.listed(match[1])

    def leading_names(self, text: str) -> list[str] | None:
        """As in "E1, E2 and E7", in a line or one to a line."""
        first = _FIRST_PARAGRAPH_END.split(text, maxsplit=1)[0].rstrip(". ")
        first = re.sub(r"^(?:Both|Just|Only) ", "", first)
        items = [item.strip(" -") for item in re.split(r"[,;\n]| and |^and ", without_asides(first))]
        is_a_list = all(re.fullmatch(rf"(?i:{RUN})|{_INVENTED}|", item) for item in items)
        if not is_a_list or not re.search(TOKEN, first):
            return None
        if first.startswith("- ") and any(self.offers.of(text[len(first) :])):
            return None  # the items were working
        return list(dict.fromkeys(self.vocabulary.items(first.replace(" and ", ","))))

    def _conditions_in(self, text: str) -> set[str]:
        return self.conditions & self.others.found_in(self.vocabulary.decode(text))

    def _leads_on(self, offer: Offer, later: Sequence[Offer]) -> bool:
        """Whether the reply goes on from these names to others, so that they were stepping stones."""
        names = f"[{''.join(map(self.vocabulary.token, offer.names[:50]))}\0]"
        going_on = re.compile(
            rf"\b(?:of|from|to|for) (?:node )?{names}|^\W*{names} (?:points|has|is joined|connects|→|-)"
        )
        return any(going_on.search(other.clause) for other in later if other.names != offer.names)

    def _is_about_half(self, offer: Offer) -> bool:
        """Whether a clause takes up one of the question's two conditions, and leaves the other."""
        if len(self.conditions) < 2 or self.vocabulary.prefix == "R":
            return False
        named, conditions = self.asked & set(self.vocabulary.names(offer.clause)), self._conditions_in(offer.clause)
        return 0 < len(named) < len(self.asked) or 0 < len(conditions) < len(self.conditions)

    def _restates_the_question(self, offer: Offer) -> bool:
        has_every_name = self.asked <= set(self.vocabulary.names(offer.clause))
        return has_every_name and self._conditions_in(offer.clause) == self.conditions

    def _is_worded_as_the_answer(self, offer: Offer) -> bool:
        """As "The neighbors are ..." is, and "The closest nodes are ..." and "The incoming ones are ..." are not."""
        match = _WORDED_AS_THE_ANSWER.search(offer.clause) or _LABELLED.match(offer.clause)
        if not match or self._is_about_half(offer):
            return False
        question = self.question.lower()
        qualifiers = re.findall(r"[a-z]+", (match["qualifiers"] or "").lower().replace("neighbour", "neighbor"))
        return all(word in question or _EMPTY_WORD.fullmatch(word) for word in qualifiers)

    def _chosen(self, offers: Sequence[Offer], text: str) -> list[Offer]:
        """The offers that make up the answer; none if it is not plain which they are."""
        standing = list(offers)
        if self.conditions:  # without them, a question takes no second step
            standing = [offer for i, offer in enumerate(offers) if not self._leads_on(offer, offers[i + 1 :])]
        stated = [offer for offer in standing if offer.kind != "working"]
        last, concluding = offers[-1], [offer for offer in stated if offer.concludes]
        if last.concludes and self.asked and self._restates_the_question(last) and not re.search(ARROW, last.clause):
            return [last]
        if concluding and concluding[-1] in standing[-2:] and not self._is_about_half(concluding[-1]):
            return concluding[-1:]
        if self._is_about_half(last) and not re.search(rf"(?:[.\]]|{TOKEN})$", text[-1:]):
            return []  # it stops on the way to the other half
        if self.vocabulary.prefix != "R" and 0 < len(self._conditions_in(text)) < len(self.conditions):
            return []  # the reply never gets to the question's other condition
        worded = [offer for offer in stated if self._is_worded_as_the_answer(offer)]
        if last in worded or len({frozenset(offer.names) for offer in worded}) == 1:
            return worded[-1:]
        restating = [offer for offer in stated if self.asked and self._restates_the_question(offer)]
        if len(restating) == 1 and (len(stated) == 1 or restating[0] is last):
            return restating
        if not self.offers.mentioned(text) <= {name for offer in offers for name in offer.names}:
            return []  # more of the answer may be in words that were not understood
        is_off_topic = len(sentences(text)) > 2 and not any(map(self._restates_the_question, offers))
        if len({frozenset(offer.names) for offer in standing}) == 1 and not (is_off_topic and not self.conditions):
            return standing[:1]
        if self._restates_the_question(standing[0]) and all({*o.names} <= {*standing[0].names} for o in standing):
            return standing[:1] if text.startswith(standing[0].clause) else []  # the rest enlarges on the opening
        # "E1 is a neighbor of E6. E7 is also a neighbor of E6."
        are_alike = {offer.kind for offer in standing} in ({"subject"}, {"working"})
        return standing if are_alike and all(map(self._restates_the_question, standing)) else []

    def stated_names(self, text: str) -> list[str] | None:
        """As in "The neighbors are E1 and E7": the offer that concludes, or that the others lead up to."""
        offers = list(self.offers.of(text))
        chosen = self._chosen(offers[-LAST_OFFERS:], text) if offers else []
        if not chosen or len(chosen) == LAST_OFFERS:
            return None
        from_there = text[max(0, text.rfind(chosen[-1].clause)) :]
        if _EITHER.search(from_there):
            raise Undecided
        if any(CONCLUDING.match(sentence) and _denies(sentence) for sentence in sentences(from_there)[1:]):
            return None
        return list(dict.fromkeys(name for offer in chosen for name in offer.names))

    def stated_none(self, text: str) -> list[str] | None:
        """As in "E6 has no neighbors.", as the conclusion, or the first or last thing said."""
        said = [parts[0] for parts in statements(text)]
        concluding = [sentence for sentence in said if CONCLUDING.match(sentence)][-1:]
        if len(said) > 2 and any(offer.kind != "working" for offer in self.offers.of(text)):
            said = concluding if self.conditions or concluding else said[:1]  # they may be the answer
        elif len(said) > 2:
            said = [said[-1], *concluding, *([] if self.conditions else said[:1])]
        return [] if any(map(_denies, said)) else None
