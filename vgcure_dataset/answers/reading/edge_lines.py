"""Edges that are written one to a line, with arrows or as rows. Only the picture's names say where a name ends."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

from ...graphs.parsing.attributes import HEADS
from ...graphs.parsing.diagram import Diagram, Link
from .prose import HYPOTHETICAL, NEGATED, SECOND_THOUGHTS, cue
from .spelling import Spelling
from .vocabulary import PLACEHOLDER

LONGEST_LINE, MOST_PARTS = 20_000, 8  # characters; and pieces of one name, between its own commas or arrows
SUMMING_UP = cue("final, complete, unique, distinct, duplicates, all (?:of )?(?:the )?edges, edge list, list of edges")

_LABELLED = (
    r"[-—]{1,2} ?[\[(][^\[\]()\n]{1,200}[\])] ?(?:-{0,2}>|→|--?)|(?:--|—) ?+(?:(?![-—>→]).){1,200}+(?:-{1,2}>|→)"
)
_PLAIN = r"(?:<?(?:-{1,4}|={1,2}|-\.-)>|<-{1,2}(?!\d)|[→←↔⟶⇒➔]|(?<= )(?:-{2,3}|[–—])(?= ))(?: ?\|[^|\n]{0,200}\|)?"
_ARROW = re.compile(rf"({_LABELLED}|(?<= )-[^\s>-][^>\n-]{{0,40}}(?<! )->|{_PLAIN})")
_BETWEEN_TAGS = re.compile(
    rf"({_LABELLED}|-{{1,2}} ?[\d.]{{1,9}} ?-{{1,2}}>?|{_PLAIN}|(?<=\d) ?(?:--?|[–—]| to ) ?(?=[Ee]\d))"
)
_BULLET = re.compile(r"^\s*(?:[-*•+]|\d{1,3}[.)])\s+")
_LEAD_IN = re.compile(r"(?i)^(?:(?:so|then|and|finally|from|edge)\b,? |[^:]{0,60}: )")
_REMARK = re.compile(r"(?i)\s*(?:\(([^()]*)\)|\[([^\[\]]*)\]|(?::|=| - |, | with )([^:=]*(?:[:=][^:=]*)?)| too)[.;,]?$")
_CALLED = re.compile(r"(?i)^(?:an? )?(?:edge )?(?:label(?:l?ed)?|weight|capacity|cost|w)(?: of\b| ?[:=]| (?=\S))")
_ROW = re.compile(r"\|(.*)\||[\[(](.*)[\])](?:[,;.]|\s*[:=]([^:=]*(?:[:=][^:=]*)?))?")
_BRANCH = re.compile(r"(?i)\W*(?:yes|no|true|false)\W*")
_WRAPPING = re.compile(r"(?i)^(?:final )?answer: ?(?=\S)|</?answer>")
_ROW_OF_TAGS = re.compile(r"(?i)^(E\d+)[ ,\t]+(E\d+)[ ,:\t]+([\d.]+),?$")
_DENIED = re.compile(rf"(?!\bno\W*$)(?:{NEGATED.pattern}|{HYPOTHETICAL.pattern})(?![\])|])", re.I)
_STARTING_AGAIN = re.compile(rf"{SUMMING_UP.pattern}|{SECOND_THOUGHTS.pattern}|^answer", re.I)
_HEADING = re.compile(r"(?i)\W*(?:source|from|start)(?: node)?\W+(?:label\W+)?(?:target|destination|to)\b.{0,30}")


def _label(text: str) -> str:
    return _CALLED.sub("", text.strip()).strip(" \"'")


def rejoined(parts: Sequence[str], spelling: Spelling) -> list[str]:
    """Pieces with the separators between them, but with no split inside a name such as "Salt, to taste"."""
    found, start = [], 0
    while start < len(parts):
        longer = range(min(len(parts), start + 2 * MOST_PARTS), start + 1, -2)
        may_hold_one = spelling.holds(parts[start + 1]) if start + 1 < len(parts) else False
        end = next((end for end in longer if may_hold_one and spelling.knows("".join(parts[start:end]))), start + 1)
        found += ["".join(parts[start:end]), *parts[end : end + 1]]
        start = end + 1
    return found


def row_links(cells: Sequence[str], spelling: Spelling, ids: Container[str] = ()) -> list[Link]:
    """``[source, target]``, with any label after or between them. A longer row of names is a path."""
    if len(cells) > 2:
        cells = rejoined([part for cell in cells for part in (", ", cell)][1:], spelling)[::2]
    if len(cells) > 3 and not spelling.numbered and not any(map(spelling.knows, cells[2:])):  # a label with commas
        cells = [*cells[:2], ", ".join(cells[2:])]
    if len(cells) != 3:
        return [Link(a, b, {}) for a, b in pairwise(cells)]
    _, second, third = (cell in ids or spelling.recognises(cell) for cell in cells)
    source, target, label = (cells[0], cells[2], cells[1]) if third and not second else cells
    if second and third and spelling.numbered and not ids:
        return [Link(source, target, {}), Link(target, label, {})]
    return [Link(source, target, {"label": _label(label) if spelling.numbered else label})]


def _name_and_remark(piece: str, spelling: Spelling) -> tuple[str, str]:
    """A name without the words that lead to it, and any label after it."""
    piece = piece.strip()
    options = []
    for text in dict.fromkeys((piece, _LEAD_IN.sub("", piece))):
        options.append((text.strip('";'), ""))
        starts = [sign.start() for sign in re.finditer(r"[(\[:=,]| - | with | too", text)][-MOST_PARTS:]
        remarks = filter(None, (_REMARK.match(text, start) for start in reversed(starts)))
        options += [(text[: remark.start()].strip(), _label("".join(remark.groups("")))) for remark in remarks]
    known = (option for test in (spelling.knows, spelling.recognises) for option in options if test(option[0]))
    if found := next(known, None):
        return found
    if spelling.numbered and len(tags := spelling.tags_in(piece)) == 1:  # as in "E2 has the weight 4."
        numbers = re.findall(r"(?<![\w.])\d+(?:\.\d+)?", piece)
        return tags[0], numbers[0] if len(numbers) == 1 else ""
    return options[0]


def _chains(parts: Sequence[str], spelling: Spelling) -> Iterator[list[str]]:
    """A line's pieces and arrows, split where a comma ends one chain and starts another."""
    chain: list[str] = []
    for place, part in enumerate(parts):
        if place % 2 == 0 and 0 < place < len(parts) - 1 and not spelling.recognises(part):
            commas = list(re.finditer(r"[,;.](?: and)? |[,;]| and ", part))[-MOST_PARTS:]
            splits = [(part[: comma.start()], part[comma.end() :]) for comma in reversed(commas)]
            counts = [sum(spelling.recognises(_name_and_remark(side, spelling)[0]) for side in two) for two in splits]
            if any(counts):
                last, part = splits[counts.index(max(counts))]
                yield [*chain, last]
                chain = []
        chain.append(part)
    yield chain


def _arrow_links(parts: Sequence[str], spelling: Spelling) -> Iterator[Link]:
    for chain in _chains(parts, spelling):
        if len(chain) == 5 and _BRANCH.fullmatch(chain[2]) and not spelling.knows(chain[2]):  # A -> Yes -> B
            chain = [chain[0], f"-[{chain[2]}]->", chain[4]]
        ends = [_name_and_remark(piece, spelling) for piece in chain[::2]]
        for ((source, above), (target, remark)), arrow in zip(pairwise(ends), chain[1::2], strict=True):
            inside = re.sub(r"^ ?to ?$|^[-—<=.>→ ]*[\[(|]?|[\])|]?[-–—=.>→←↔⟶⇒➔ ]*$", "", arrow)
            heads = (arrow[0] in "<←↔", arrow[0] not in "<←" or ">" in arrow)
            label = _label(inside) or remark or (above if len(ends) == 2 else "")
            others = [name.strip() for name in remark.split(",")]
            if not inside and re.search(r"^[^(\[:]*,", chain[-1]) and all(map(spelling.knows, others)):  # A -> B, C
                yield from (Link(source, other, {HEADS: heads}) for other in (target, *others))
            else:
                yield Link(source, target, {"label": label, HEADS: heads})


def _split_at_arrows(line: str, spelling: Spelling) -> list[str]:
    return rejoined((_BETWEEN_TAGS if spelling.numbered else _ARROW).split(line), spelling)


def _cells(row: re.Match[str]) -> list[str]:
    cells = re.split(r"(?<!\\)\|", row[1]) if row[1] else [*(row[2] or "").split(","), *filter(None, [row[3]])]
    return [cell.replace("\\|", "|").strip().strip("\"'") for cell in cells]


def _without_bullet(line: str, spelling: Spelling) -> str:
    """A step's number is no bullet where the picture shows it, as in "1. Start"."""
    bullet = _BULLET.match(line)
    if not bullet or (spelling.holds(bullet[0]) and spelling.recognises(_split_at_arrows(line, spelling)[0])):
        return line
    return line[bullet.end() :]


def _links(line: str, spelling: Spelling) -> list[Link]:
    parts = _split_at_arrows(line, spelling)
    row = _ROW.fullmatch(_ROW_OF_TAGS.sub(r"[\1, \2, \3]", line))
    cells = _cells(row) if row else []
    if row and len(parts) > 1 and not spelling.knows(parts[0]):  # [A -> B, B -> C], or | A -> B | label |
        has_two_names = not spelling.numbered and sum(map(spelling.knows, cells[:MOST_PARTS])) > 1
        parts = [] if has_two_names else _split_at_arrows((row[1] or row[2] or "").strip().replace("|", ":"), spelling)
    if len(parts) > 1:
        return list(_arrow_links(parts, spelling))
    if not row:
        return []
    if len(rows := re.split(r"(?<=[\])]),? ?(?=[\[(][^\[\]()]*,)", line)) > 1 and not row[1]:  # several on one line
        return [link for text in rows for link in _links(text, spelling)]
    is_numbered = len(cells) > 2 and cells[0].isdigit() and not spelling.knows(cells[0])
    return row_links(cells[is_numbered:][:MOST_PARTS], spelling) if len(cells) < MOST_PARTS else []


def parse_lines(text: str, spelling: Spelling, most_links: int) -> Diagram:
    r"""The edges on the lines after any heading that starts again. A sentence with an arrow in it is passed over.

    >>> lines = parse_lines("1. Add -> Out: bill (yes)\n| Out: bill | Add |", Spelling(["Add", "Out: bill"]), 9)
    >>> [(source, target, attributes.get("label")) for source, target, attributes in lines.links]
    [('Add', 'Out: bill', 'yes'), ('Out: bill', 'Add', None)]
    """
    diagram, starts_again = Diagram(most_links), False
    for typed in text.split("\n"):
        line = _without_bullet(typed[:LONGEST_LINE], spelling).replace("**", "").strip()
        if _WRAPPING.search(line) and not spelling.holds("answer:"):
            starts_again |= bool(_WRAPPING.match(line)) and not line.startswith("</")
            line = _WRAPPING.sub("", line)
        if line.count("[") != line.count("]"):  # a list over several lines
            line = line.removeprefix("[") if line.count("[") > line.count("]") else line.removesuffix("]")
        links = _links(line, spelling)
        unknown = [end for link in links for end in link[:2] if not spelling.recognises(end)]
        is_a_sentence = line.endswith((".", ":")) and any(len(end.split()) > 3 for end in unknown)
        is_denied = spelling.numbered and _DENIED.search(line)
        if (
            not links
            or (unknown and _HEADING.fullmatch(line))
            or is_denied
            or (is_a_sentence and line == typed.strip())
        ):
            is_a_heading = line.endswith(":") or line.startswith("#")
            starts_again |= bool(is_a_heading and _STARTING_AGAIN.search(spelling.tags.encode(line[:200])))
            continue
        if starts_again:
            diagram.links, starts_again = [], False
        empty = {
            end for end in unknown if PLACEHOLDER.fullmatch(end.strip("()[]")) or end.lower().startswith("no node")
        }
        diagram.links += [link for link in links if empty.isdisjoint(link[:2])]
        if len(diagram.links) > most_links:
            break
    return diagram
