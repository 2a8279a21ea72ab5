"""Reading a list of names."""

import re
from functools import cached_property
from itertools import takewhile

from ...core.lists import read_list
from .json_fields import Field
from .list_candidates import ARROW, LISTS, RUN, CandidateFinder
from .list_selection import ListSelection
from .prose import CONCLUDING, CUT, HYPOTHETICAL, NEGATED, cue, main_sentences, sentences, without_asides
from .reader import Reader, Rules
from .vocabulary import TOKEN, Vocabulary, node_names, relation_names

_FIRST_PARAGRAPH_END = re.compile(rf"\n\n|\n(?!- |{TOKEN}|{CUT})|\.\s(?!{TOKEN}\s*(?:$|\n))")
_INVENTED = r"[\"']?[A-Z]\w{0,30}(?: [A-Z0-9]\w{0,30}){0,3}[\"']?"  # an item that looks like a name
_NOTHING = re.compile(
    r"^\W{0,9}(?:none|nothing|empty(?: list| set)?|∅)\W{0,9}(?:$|[.\n]| of\b)|\b(?:is|are) (?:none|empty)\b"
    r"|(?:\[ ?\]|, none)\W{0,3}$"
    r"|(?:\bno|(?:not|n't) have any) (?:such |common |out-|outgoing )*+"
    r"(?:nodes?|neighbou?rs?|relations?|entities|films?)\b(?! (?:label|named|called))",
    re.I,
)
_BESIDES = cue("(?<!each )other, else, further, besides, remaining, except, incoming, in-neighbou?rs?")
_KEY_OF_SOMETHING_ELSE = cue(
    r"edges?, all, intermediate, middle, source, start, first, query, given, path, in, e\d+, excluded, not, non"
)


def _says_none(sentence: str) -> bool:
    return bool(_NOTHING.search(sentence)) and not HYPOTHETICAL.search(sentence) and not _BESIDES.search(sentence)


class ListReader(Reader[list[str]]):
    """The distinct names that a reply gives, in its order."""

    lists_names = True

    @cached_property
    def finder(self) -> CandidateFinder:
        return CandidateFinder(self.vocabulary, self.asked)

    @cached_property
    def other_names(self) -> Vocabulary:
        """The names of the kind that is not asked for."""
        return node_names(self.row) if self.vocabulary.of_relations else relation_names(self.row)

    def exact(self, reply: str) -> list[str] | None:
        try:
            names = read_list(reply) if reply.startswith("[") and reply.endswith("]") else []
        except (ValueError, RecursionError):
            return None
        is_known = all(isinstance(name, str) for name in names) and all(map(self.vocabulary.knows, set(names)))
        return list(dict.fromkeys(names)) if names and is_known else None

    def prepare(self, text: str) -> str:
        # Neither "(not E4)" nor "neighbors of [E5]" is a list of answers.
        denied = rf" ?\(not (?=[^()]{{0,40}}{TOKEN})[^()]{{1,60}}\)|(?<={TOKEN}),(?: but)? not {RUN}(?=[.\]]|$)"
        return re.sub(rf"{denied}|(?<=\bof )\[({TOKEN})\]", r"\1", self.vocabulary.prepare(text))

    def accounts_for(self, answer: list[str], text: str) -> bool:
        """The answer must be the last names of the text, and come after any sentence that says there are none."""
        later = list(takewhile(lambda said: not _says_none(said), reversed(sentences(text))))
        ending = "\n".join(reversed(later))
        is_withdrawn = answer and len(later) < len(sentences(text)) and not re.search(TOKEN, ending)
        return not is_withdrawn and self.finder.ends_with(answer, text if answer else ending)

    def may_hold_the_answer(self, field: Field) -> bool:
        repeats_the_question = not field.value.startswith("[") and self.asked & self.vocabulary.found_in(field.value)
        return not repeats_the_question and not _KEY_OF_SOMETHING_ELSE.search(field.key)

    def leading_list(self, text: str) -> list[str] | None:
        """An opening list in brackets.

        >>> read("nodes", "[E1, E7], as each has a line to it.")
        ['E1', 'E7']
        """
        match = re.match(rf"(?:(?!{TOKEN})[^\w\[{{\n]){{0,9}}({LISTS})(?! ?(?:{ARROW}|:))", text)
        if not match:
            return None
        rest = text[match.end() :]
        more_were_coming = rest != CUT and re.match(rf"[\s,]*+(?:\[[^\]{CUT}]*+)?{CUT}", rest)
        return None if more_were_coming else self.finder.list_items(match[1])

    def leading_names(self, text: str) -> list[str] | None:
        """A first paragraph of nothing but names, in a line or one to a line.

        >>> read("nodes", "E1, E2 and E7. I followed each line.")
        ['E1', 'E2', 'E7']
        """
        first = _FIRST_PARAGRAPH_END.split(text, maxsplit=1)[0].rstrip(". ")
        first = re.sub(r"^(?:Both|Just|Only) ", "", first)
        items = [item.strip(" -") for item in re.split(r"[,;\n]| and |^and ", without_asides(first))]
        is_a_list = all(re.fullmatch(rf"(?i:{RUN})|{_INVENTED}|", item) for item in items)
        if not is_a_list or not re.search(TOKEN, first) or NEGATED.search(first):  # as in "E4 (no line)"
            return None
        if first.startswith("- ") and any(self.finder.candidates(text[len(first) :])):
            return None  # the items were working
        return list(dict.fromkeys(self.vocabulary.items(first.replace(" and ", ","))))

    def stated_names(self, text: str) -> list[str] | None:
        """The names that ``ListSelection`` selects.

        >>> read("nodes", "I followed each line. The neighbors are E1 and E7.")
        ['E1', 'E7']
        """
        conditions = self.other_names.found_in(self.question)
        names = ListSelection(self.finder, self.question, self.other_names, conditions).selected(text)
        return None if names is None else list(dict.fromkeys(names))

    def stated_none(self, text: str) -> list[str] | None:
        """No names, if the reply says so first, last or in a conclusion. Beside names, it must be about the question.

        >>> read("nodes", "E6 has no neighbors.", "Which nodes are neighbors of E6?")
        []
        """
        said = main_sentences(text)
        claims = [*said[:1], *said[-1:]]
        if any(self.finder.candidates(text)):
            claims = [sentence for sentence in claims if self.asked.intersection(self.vocabulary.names(sentence))]
        says_none = any(map(_says_none, [*claims, *filter(CONCLUDING.match, said)]))
        return [] if says_none and self.accounts_for([], text) else None

    opening_rules = (leading_list, leading_names)
    statement_rules: Rules[list[str]] = (stated_none, stated_names)
