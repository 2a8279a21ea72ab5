"""Finding the lines that have no prose in them, and so may be an answer that stands alone."""

import re
from collections.abc import Iterator

from .prose import CONCLUDING, GOING_ON
from .vocabulary import TOKEN

MOST_TRIED = 12  # of a reply's last lines

_LINE_END = re.compile(r"(\n+|(?<=[.!])(?<!\n\d\.) (?=[A-Za-z']+,? ))")  # or a sentence's, if prose follows
_LEAD_IN = re.compile(  # "So", "My conclusion is:", "After checking, I conclude:"
    rf"^(?:{CONCLUDING.pattern}[,:]?|(?:final|in short|i (?:find|found|get|count)):"
    r"|[a-z ,']{0,60}\b(?:conclude|conclusion(?: is)?|here(?: is|'s) what i \w+):) ?",
    re.I,
)
_PROSE = re.compile(r"^- |[a-z]{2},? (?!and\b)[a-z]{2}|[:?]$|^$", re.I)
_CONTENT = re.compile(rf"\d|{TOKEN}|^\W*(?:true|false|yes|no)\W*$", re.I | re.M)


def lone_lines(text: str) -> Iterator[tuple[str, str]]:
    """Each such line without its "Therefore:", and the rest of the text; the last first.

    A line is left out as working if it is under a heading or a question, is one of a column, or is not the end.
    """
    parts = _LINE_END.split(text)
    for place in range(len(parts) - 1, -1, -2)[:MOST_TRIED]:
        *lead_in, line = _LEAD_IN.split(parts[place])
        above, gap = parts[place - 2 : place] if place else ("", "")
        rest = "".join(parts[place + 1 :]).strip()
        is_introduced = lead_in or (above and not _LEAD_IN.split(above)[-1])
        is_apart = (gap == "\n" and above.endswith((".", "!"))) or (gap == "\n\n" and not re.search(r"[\d:?]$", above))
        follows_a_greeting = place <= 4 and not _CONTENT.search("".join(parts[:place])) and rest[:1].isalpha()
        is_the_end = not GOING_ON.search(rest) and (follows_a_greeting or not _CONTENT.search(rest))
        if (is_introduced or is_apart) and is_the_end and not _PROSE.search(line):
            yield line, rest
