"""Finding the lines that have no prose in them, and so may be an answer that stands alone."""

import re
from collections.abc import Iterator, Sequence

from .prose import CONCLUDING, GOING_ON

MOST_TRIED = 12  # of a reply's last lines

_LINE_END = re.compile(r"(\n+|(?<=[.!])(?<!\n\d\.) (?=[A-Za-z']+,? ))")  # or a sentence's, if prose follows
_LEAD_IN = re.compile(  # "So", "My conclusion is:", "After checking, I conclude:"
    rf"^(?:{CONCLUDING.pattern}[,:]?|(?:final|in short|i (?:find|found|get|count)):"
    r"|[a-z ,']{0,60}\b(?:conclude|conclusion(?: is)?|here(?: is|'s) what i \w+):) ?",
    re.I,
)
_PROSE = re.compile(r"^- |[a-z]{2},? (?!and\b)[a-z]{2}|[:?]$|^$", re.I)


def _is_set_apart(before: Sequence[str]) -> bool:
    """Whether the text before a line ends in a lead-in or a finished sentence, and not in a heading or a column."""
    if not before:
        return False
    above, gap = before[-2:]
    if above and not _LEAD_IN.split(above)[-1]:  # "Therefore:" on a line of its own
        return True
    if gap == "\n":
        return above.endswith((".", "!"))
    return gap == "\n\n" and not re.search(r"[\d:?]$", above)


def lone_lines(text: str) -> Iterator[tuple[str, str]]:
    """Each such line without its "Therefore:", and the rest of the text; the last first.

    A line is left out as working if it is under a heading or a question, is one of a column, or is not the end.
    """
    parts = _LINE_END.split(text)  # lines, and the gaps between them
    for place in range(len(parts) - 1, -1, -2)[:MOST_TRIED]:
        *lead_in, line = _LEAD_IN.split(parts[place])
        before, rest = parts[:place], "".join(parts[place + 1 :]).strip()
        if (lead_in or _is_set_apart(before)) and not _PROSE.search(line) and not GOING_ON.search(rest):
            yield line, rest
