"""Which of the candidate lists in a reply's working is its answer."""

import re
from typing import NamedTuple

from .list_candidates import LISTS, CandidateFinder, ListCandidate
from .prose import ADDING, sentences
from .vocabulary import TOKEN, Vocabulary

_WORDED_AS_THE_ANSWER = re.compile(
    r"(?:^\W*|, )(?:the|these|its|\w+'s)\b(?P<qualifiers>[^:,]{0,120}?)\b(?:is|are)\b"
    rf"|^[^\w{TOKEN[1:-1]}]*{LISTS}\W*$",
    re.I,
)
_LABELLED = re.compile(rf"(?P<qualifiers>(?:[\w ]|{TOKEN}){{1,40}}):")  # "Neighbors: E1, E2"
_NEUTRAL_WORD = re.compile(  # one that leaves "the nodes" meaning those asked for
    r"(?:node|neighbor|relation|answer|result|one|list|set|name|label|condition)s?|(?:satisf|match|meet|qualif)\w*"
    r"|all|only|final|correct(?:ed)?|requested|common|direct(?:ly)?|connect\w+|required|resulting|both"
    r"|two|three|four|five|that|which|of|to|the|this|in|graph|intersection|entit\w+"
)


class ListSelection(NamedTuple):
    """Selects among one reply's candidates.

    ``other_names`` are the names of the kind that is not asked for: relations, if nodes are. Those in the question are
    its *conditions*, so "Which nodes are both R1 of E2 and R3 of E4?" has two.
    """

    finder: CandidateFinder
    question: str
    other_names: Vocabulary
    conditions: set[str]

    def _conditions_in(self, text: str) -> set[str]:
        return self.conditions & self.other_names.found_in(self.finder.vocabulary.decode(text))

    def _omits_a_condition(self, text: str) -> bool:
        """Whether a text takes up one of the question's two conditions, and leaves the other."""
        vocabulary, asked = self.finder.vocabulary, self.finder.asked
        if len(self.conditions) < 2 or vocabulary.of_relations:
            return False
        met = self._conditions_in(text)
        return 0 < len(asked.intersection(vocabulary.names(text))) < len(asked) or 0 < len(met) < len(self.conditions)

    def _restates(self, candidate: ListCandidate) -> bool:
        """Whether a clause has all the names of the question."""
        asked, named = self.finder.asked, set(self.finder.vocabulary.names(candidate.clause))
        return bool(asked) and asked <= named and self._conditions_in(candidate.clause) == self.conditions

    def _is_worded_as_the_answer(self, candidate: ListCandidate) -> bool:
        match = _WORDED_AS_THE_ANSWER.search(candidate.clause) or _LABELLED.match(candidate.clause)
        if not match or set(self.finder.vocabulary.names(match["qualifiers"] or "")) - self.finder.asked:
            return False
        qualifiers = re.findall(r"[a-z]+", (match["qualifiers"] or "").lower().replace("neighbour", "neighbor"))
        return all(word in self.question.lower() or _NEUTRAL_WORD.fullmatch(word) for word in qualifiers)

    def _given_as_the_answer(self, candidates: list[ListCandidate]) -> list[str] | None:
        """The last names that are worded as the answer, or are a conclusion.

        >>> read("nodes", "The lines go to E1 and E3. Therefore, the result is E1.")
        ['E1']
        """
        whole = [found for found in candidates if not self._omits_a_condition(found.clause)]
        worded = list(filter(self._is_worded_as_the_answer, whole))
        given = [found for found in whole if found.concludes or self._is_worded_as_the_answer(found)]
        if not given:
            return None
        # Names that were put forward, and are not taken up again, may be the first part of the answer.
        last = given[-1]
        rivals = [found.names for found in worded]
        if not (self.conditions or (last in worded and self._restates(last))):
            rivals.append([name for found in whole[: whole.index(last)] for name in found.names])
        is_continued = any(names and set(names).isdisjoint(last.names) for names in rivals)
        return None if is_continued and "[" not in last.clause else last.names

    def _all_that_is_named(self, candidates: list[ListCandidate], text: str) -> list[str] | None:
        """The one list of all candidates, or their names together if each is a sentence of the same shape.

        >>> read("nodes", "E6 is joined to E1. E6 is also joined to E7.", "Which nodes are neighbors of E6?")
        ['E1', 'E7']
        """
        names = [name for found in candidates for name in found.names]
        shapes = {re.sub(rf"{TOKEN}|R\d+|\W", "", ADDING.sub("", found.clause)) for found in candidates}
        are_alike = len(shapes) == 1 and len(candidates) == len(sentences(text)) and not self.conditions
        agree = {frozenset(found.names) for found in candidates} == {frozenset(names)}
        return names if agree or (are_alike and len(set(names)) == len(names)) else None

    def _is_on_topic(self, candidates: list[ListCandidate], text: str) -> bool:
        """Whether a reply takes up all of the question, or is too short to be working."""
        if met := self._conditions_in(text):
            return met == self.conditions or not re.search("[a-z]", text)
        return len(sentences(text)) <= 2 or not self.finder.asked or any(map(self._restates, candidates))

    def selected(self, text: str) -> list[str] | None:
        """The answer, if it is plain which it is. A name that the reply goes on from is only a step.

        >>> read("nodes", "One line goes to E1, then a second reaches E7.") is None
        True
        """
        steps = self.finder.starting_points(text) if self.conditions else set()
        candidates = [found for found in self.finder.candidates(text) if not found.names or set(found.names) - steps]
        if not candidates or (self._omits_a_condition(text) and not candidates[-1].concludes):
            return None
        if (names := self._given_as_the_answer(candidates)) is not None:
            return names
        if not self._is_on_topic(candidates, text):
            return None
        names = self._all_that_is_named(candidates, text)
        return names if names is not None and self.finder.mentioned(text) <= {*names, *steps} else None
