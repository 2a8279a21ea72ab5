"""The places where a reply says that it is giving its answer."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .prose import ADDING, CONCLUDING, HYPOTHETICAL, NEGATED, SECOND_THOUGHTS, any_of, cue, plain

MOST_TRIED = 8  # of a reply's last markers
MOST_BOXES = 200  # that may share one answer
LONGEST_GAP = 200  # characters between two of those

_NOT_INSIDE_A_PHRASE = r"""(?<![a-z"'_])(?<!of the )(?<!to )"""  # "part of the answer:", "to answer:"
_TAG = r"(?:(?:final_)?answer|conclusion|solution|output|result|verdict)"
_BOLD = r"\*{0,3}"
_MARKERS = {
    "tag": rf"<{_TAG}>|<\|?begin_of_(?:box|solution)\|?>|<\|start_response\|>",
    "box": r"\\(?:boxed|fbox) ?\{",
    "label": rf"{_NOT_INSIDE_A_PHRASE}(?:answer|verdict|答案){_BOLD} ?(?:(?:is{_BOLD} ?)?[:=：]|[-–—] )",
    "heading": r"^[#* ]{0,8}(?:final )?answer[* ]{0,4}$",
    "weak_label": rf"{_NOT_INSIDE_A_PHRASE}(?:solution|result|conclusion|output|response){_BOLD} ?[:=]|(?<=\?\n)A:",
    "last_line": r"^#### (?=[^\n]+\Z)(?!\d+\. )",  # as in GSM8K
    "phrase": r"\banswer (?:to [^.\n]{1,30}? )?(?:is|would be|must be|should be)\b(?! not\b)",
}
_MARKER = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _MARKERS.items()), re.I | re.M)
_CLOSING_TAG = re.compile(rf"</{_TAG}>|<\|end_(?:of_\w{{1,9}}|response)\|>|<end_of_box>", re.I)
_REPLACING = re.compile(
    "|".join([CONCLUDING.pattern, SECOND_THOUGHTS.pattern, any_of("final(?:ly)?, rather, instead, again")]), re.I
)
_WORDLESS = re.compile(r"[\s\d,.;&-]*(?:and)?")
_ALTERNATIVE = cue(r"or, alternative\w*, otherwise, maybe, perhaps, possibly, (?:could|might|may)(?: \w+)? be")


class Declaration(NamedTuple):
    """A marker such as "Answer:", a tag or a box, and the text that it introduces."""

    text: str
    start: int  # of its marker
    end: int  # of its marker
    stop: int  # where a box or a tag has closed; for a label, the end of the reply
    is_firm: bool  # "Answer:" always declares, while "the answer is" and "Result:" may be part of the working


def is_marker(token: str) -> bool:
    """Whether a special token opens or closes a declaration."""
    return bool(_MARKER.fullmatch(token) or _CLOSING_TAG.fullmatch(token))


def up_to_closing_bracket(text: str) -> str:
    """The text inside a bracket that opened just before it; all of it, if that never closes."""
    depth = 1
    for bracket in re.finditer(r"[{}\[\]]", text):
        depth += 1 if bracket[0] in "{[" else -1
        if depth == 0:
            return text[: bracket.start()]
    return text


def _lead_up(reply: str, start: int) -> str:
    """The sentence so far."""
    return re.split(r"[.\n]", reply[max(0, start - 200) : start])[-1]


def _declaration(marker: re.Match[str], end: int) -> Declaration:
    text, is_firm = marker.string[marker.end() : end], marker.lastgroup not in ("weak_label", "last_line", "phrase")
    if marker["box"]:
        text = up_to_closing_bracket(text)
        end = marker.end() + len(text) + 1
    elif closing := _CLOSING_TAG.search(text):
        text, end = text[: closing.start()], marker.end() + closing.end()
    return Declaration(text.lstrip(" \n*:").rstrip(), marker.start(), marker.end(), end, is_firm)


def declarations(reply: str) -> Iterator[Declaration]:
    r"""A reply's declarations, the last first.

    >>> [found.text for found in declarations(r"<answer>11</answer> Or rather \boxed{12}.")]
    ['12', '11']
    """
    for marker in reversed(list(_MARKER.finditer(reply))[-MOST_TRIED:]):
        found = _declaration(marker, len(reply))
        if found.is_firm or not HYPOTHETICAL.search(_lead_up(reply, found.start)):  # "If both hold, the answer is True"
            yield found


def is_beside_an_or(reply: str, start: int, stop: int) -> bool:
    """Whether "or" or a slash comes just before this part of the reply, or "or" just after it."""
    before, after = plain(reply[max(0, start - 60) : start]), plain(reply[stop : stop + 60])
    follows_or = re.search(r"\bor(?: maybe| perhaps| possibly)?\W*$|[}>] ?/ ?(?:<\w+>)?$", before)
    return bool(follows_or or re.match(r"\W*or\b", after))


def is_an_alternative(reply: str, declaration: Declaration) -> bool:
    """Whether a declaration is offered beside any earlier ones, and not in their place."""
    return bool(_ALTERNATIVE.search(_REPLACING.split(plain(_lead_up(reply, declaration.start)))[-1]))


class Boxes(NamedTuple):
    """Boxes or tags of one kind that stand side by side."""

    texts: list[str]
    gaps: list[str]  # the plain text between each and the next
    unboxed: str  # the sentences that they are in

    @property
    def are_wordless(self) -> bool:
        return all(map(_WORDLESS.fullmatch, self.gaps))

    @property
    def are_items(self) -> bool:
        """Whether each is added to the one before it: by a comma, as a bullet, or by "also" or the like."""
        adds = (_WORDLESS.fullmatch(gap) or gap.endswith("\n-") or ADDING.search(gap) for gap in self.gaps)
        return all(adds) and not any(map(NEGATED.search, self.gaps))


def _is_replaced_after(gap: str) -> bool:
    """Whether the text between two boxes makes the second a new answer, which is given in place of the first."""
    starts_afresh = re.search(r"[a-z]{2}.*[.!]$|(?i:answer|\bno,$)|^=$", plain(gap))
    return len(gap) > LONGEST_GAP or bool(starts_afresh or _REPLACING.search(ADDING.sub("", gap)))


def boxes_ending_with(reply: str, last: Declaration) -> Boxes:
    """A declaration and, if it is a box, the boxes before it that it does not replace."""
    boxes, opening = [last], reply[last.start : last.end]
    gaps: list[str] = []
    alike = [marker for marker in _MARKER.finditer(reply, 0, last.start) if marker[0] == opening]
    for marker in reversed([marker for marker in alike if marker["box"] or marker["tag"]][-MOST_BOXES:]):
        box = _declaration(marker, boxes[0].start)
        gap = re.sub(rf"(?i)</?{_TAG}>", "", reply[box.stop : boxes[0].start])
        if not box.text or _is_replaced_after(gap):
            break
        boxes, gaps = [box, *boxes], [gap, *gaps]
    between = [*gaps, reply[last.stop :].partition("\n")[0]]
    unboxed = "".join(box.text + after for box, after in zip(boxes, between, strict=True))
    lead_up = _MARKER.split(_lead_up(reply, boxes[0].start))[-1]
    return Boxes([box.text for box in boxes], list(map(plain, gaps)), lead_up + unboxed)
