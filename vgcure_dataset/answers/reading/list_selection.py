"""Which of the candidate lists in a reply's working is its answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from .list_candidates import ARROW, LISTS, CandidateFinder, ListCandidate, Source
from .prose import sentences
from .vocabulary import TOKEN, Vocabulary

Selected = list[ListCandidate] | None  # None leaves the choice to the next rule, and [] says that there is no answer

_WORDED_AS_THE_ANSWER = re.compile(
    rf"(?:^\W*|, )(?:the|these|its|\w+'s)\b(?P<qualifiers>[^:,]{{0,120}}?)\b(?:is|are)\b|^\W*{LISTS}\W*$", re.I
)
_LABELLED = re.compile(r"(?P<qualifiers>[A-Za-z ]{1,40}):")  # "Neighbors: E1, E2"
_NEUTRAL_WORD = re.compile(  # one that leaves "the nodes" meaning those asked for
    r"(?:node|neighbor|relation|answer|result|one|list|set|name|label|condition)s?|(?:satisf|match|meet|qualif)\w*"
    r"|all|only|final|correct(?:ed)?|requested|common|direct(?:ly)?|connect\w+|required|resulting|both"
    r"|two|three|four|five|that|which|of|to|the|this|in|graph|intersection|entit\w+"
)


def _all_agree(candidates: Sequence[ListCandidate]) -> bool:
    return len({frozenset(candidate.names) for candidate in candidates}) == 1


@dataclass
class ListSelection:
    """The rules that select among one reply's candidates.

    ``other_names`` are the names of the kind that is not asked for: relations, if nodes are. Those in the question are
    its *conditions*, so "Which nodes are both R1 of E2 and R3 of E4?" has two.
    """

    text: str
    candidates: list[ListCandidate]
    finder: CandidateFinder
    question: str
    other_names: Vocabulary

    def __post_init__(self) -> None:
        self.vocabulary, self.asked, self.last = self.finder.vocabulary, self.finder.asked, self.candidates[-1]
        self.conditions = self.other_names.found_in(self.question)

    def selected(self) -> list[ListCandidate]:
        """The candidates that make up the answer; none if it is not plain which they are."""
        return next((selected for rule in self.rules if (selected := rule(self)) is not None), [])

    @cached_property
    def endpoints(self) -> list[ListCandidate]:
        """The candidates that the reply does not go on from. Only a question with conditions takes a second step."""
        return [
            candidate
            for place, candidate in enumerate(self.candidates)
            if not (self.conditions and self._is_a_step_to(candidate, self.candidates[place + 1 :]))
        ]

    @cached_property
    def stated(self) -> list[ListCandidate]:
        """The endpoints that are given as a list or in a sentence, and not only in the working."""
        return [candidate for candidate in self.endpoints if candidate.source != Source.WORKING]

    def _is_a_step_to(self, candidate: ListCandidate, later: Sequence[ListCandidate]) -> bool:
        names = f"[{''.join(map(self.vocabulary.token, candidate.names[:50]))}\0]"
        going_on = rf"\b(?:of|from|to|for) (?:node )?{names}|^\W*{names} (?:points|has|is joined|connects|→|-)"
        return any(re.search(going_on, other.clause) for other in later if other.names != candidate.names)

    def _conditions_in(self, text: str) -> set[str]:
        return self.conditions & self.other_names.found_in(self.vocabulary.decode(text))

    def _is_about_one_condition(self, candidate: ListCandidate) -> bool:
        """Whether a clause takes up one of the question's two conditions, and leaves the other."""
        if len(self.conditions) < 2 or self.vocabulary.of_relations:
            return False
        named = self.asked & set(self.vocabulary.names(candidate.clause))
        return 0 < len(named) < len(self.asked) or 0 < len(self._conditions_in(candidate.clause)) < len(self.conditions)

    def _restates_the_question(self, candidate: ListCandidate) -> bool:
        has_every_name = self.asked <= set(self.vocabulary.names(candidate.clause))
        return has_every_name and self._conditions_in(candidate.clause) == self.conditions

    def _is_worded_as_the_answer(self, candidate: ListCandidate) -> bool:
        match = _WORDED_AS_THE_ANSWER.search(candidate.clause) or _LABELLED.match(candidate.clause)
        if not match or self._is_about_one_condition(candidate):
            return False
        qualifiers = re.findall(r"[a-z]+", (match["qualifiers"] or "").lower().replace("neighbour", "neighbor"))
        return all(word in self.question.lower() or _NEUTRAL_WORD.fullmatch(word) for word in qualifiers)

    def closing_restatement(self) -> Selected:
        """The last candidate, if it concludes in the question's own terms.

        >>> read("nodes", "The lines go to E1 and E3. So E6 is joined to E1.", "Which nodes are neighbors of E6?")
        ['E1']
        """
        restates = self.last.concludes and self.asked and self._restates_the_question(self.last)
        return [self.last] if restates and not re.search(ARROW, self.last.clause) else None

    def last_conclusion(self) -> Selected:
        """The last candidate that follows "so" or the like, if at most one other comes after it.

        >>> read("nodes", "The lines go to E1 and E3. Therefore, the result is E1.")
        ['E1']
        """
        concluding = [candidate for candidate in self.stated if candidate.concludes]
        is_near_the_end = concluding and concluding[-1] in self.endpoints[-2:]
        return concluding[-1:] if is_near_the_end and not self._is_about_one_condition(concluding[-1]) else None

    def stops_between_conditions(self) -> Selected:
        """No answer, if the reply breaks off while it is about one condition of two.

        >>> question = "Which nodes are both R1 of E2 and R3 of E4?"
        >>> read("nodes", "R1 of E2 is E5, and now R3", question) is None
        True
        """
        is_finished = re.search(rf"(?:[.\]]|{TOKEN})$", self.text[-1:])
        return [] if self._is_about_one_condition(self.last) and not is_finished else None

    def omits_a_condition(self) -> Selected:
        """No answer, if the reply takes up one condition and never gets to the other.

        >>> question = "Which nodes are both R1 of E2 and R3 of E4?"
        >>> read("nodes", "The nodes that are R1 of E2 are E5 and E6.", question) is None
        True
        """
        omits_one = 0 < len(self._conditions_in(self.text)) < len(self.conditions)
        return [] if omits_one and not self.vocabulary.of_relations else None

    def worded_as_the_answer(self) -> Selected:
        """A candidate that is introduced with no words that narrow it, if it comes last or has no rival.

        >>> read("nodes", "The neighbors are E1 and E7. The leftmost nodes are E2 and E3.")
        ['E1', 'E7']
        """
        worded = list(filter(self._is_worded_as_the_answer, self.stated))
        return worded[-1:] if self.last in worded or _all_agree(worded) else None

    def only_restatement(self) -> Selected:
        """The one candidate in the question's own terms, if it comes last or has no rival.

        >>> read("nodes", "A line goes to E3. E1 is a neighbor of E6.", "Which nodes are neighbors of E6?")
        ['E1']
        """
        restating = list(filter(self._restates_the_question, self.stated)) if self.asked else []
        return restating if len(restating) == 1 and (len(self.stated) == 1 or restating[0] is self.last) else None

    def leaves_names_over(self) -> Selected:
        """No answer, if the reply has names in no candidate: more of the answer may be in words that no rule knows.

        >>> read("nodes", "One line goes to E1, then a second reaches E7.") is None
        True
        """
        in_candidates = {name for candidate in self.candidates for name in candidate.names}
        return [] if self.finder.mentioned(self.text) - in_candidates else None

    def unanimous(self) -> Selected:
        """The names on which all endpoints agree, unless a longer reply never touches the question.

        >>> read("nodes", "E6 is joined to E1 and E7.", "Which nodes are neighbors of E6?")
        ['E1', 'E7']
        """
        is_on_topic = len(sentences(self.text)) <= 2 or any(map(self._restates_the_question, self.candidates))
        return self.endpoints[:1] if _all_agree(self.endpoints) and (is_on_topic or self.conditions) else None

    def opening_then_details(self) -> Selected:
        """The first endpoint, if it opens the reply, and the rest only go over its names again.

        >>> read("nodes", "E6 is joined to E1 and E7. One line goes to E7.", "Which nodes are neighbors of E6?")
        ['E1', 'E7']
        """
        first, *others = self.endpoints
        if not self._restates_the_question(first) or any({*other.names} - {*first.names} for other in others):
            return None
        return [first] if self.text.startswith(first.clause) else []

    def sentence_for_each_name(self) -> Selected:
        """All of the endpoints together, if each restates the question in the same manner.

        >>> read("nodes", "E1 is a neighbor of E6. E7 is also a neighbor of E6.", "Which nodes are neighbors of E6?")
        ['E1', 'E7']
        """
        are_alike = {candidate.source for candidate in self.endpoints} in ({Source.SUBJECT}, {Source.WORKING})
        return self.endpoints if are_alike and all(map(self._restates_the_question, self.endpoints)) else None

    rules = (
        closing_restatement,
        last_conclusion,
        stops_between_conditions,
        omits_a_condition,
        worded_as_the_answer,
        only_restatement,
        leaves_names_over,
        unanimous,
        opening_then_details,
        sentence_for_each_name,
    )
