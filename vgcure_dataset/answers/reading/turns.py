"""A model that fails to stop invents further questions, and answers them. Only its first turn is its reply."""

import re
from itertools import islice
from typing import Any

from ...core import Reading, Row
from ...core.answer import AnyAnswerType
from .prose import SECOND_THOUGHTS
from .reasoning import CLOSES, OPENS, without_reasoning

MOST_TRIED = 8  # of a reply's first turns
LONG = 40_000  # characters, in a reply that is slow to read again for each turn
LONGEST_PROMPT = 3000  # characters

_ANSWERING = r"(?:Assistant|ASSISTANT|Answer|\bA)\**:"
_HEADING = r"^[#* ]{0,8}"
_BARE_QUESTION = rf"(?!So\b|Now\b|But\b)(?=[^\n]{{10,300}}\?\n+[* ]{{0,3}}{_ANSWERING})"
_OPENINGS = {
    "speaker": r"[#*]{0,4} ?\b(?:User|USER|Human|HUMAN)\**:|^user:|^user$|\[INST\]|<\|user\|>|(?:<\|endoftext\|>)+"
    r"|<(?:\|im_start\||start_of_turn|\|start_header_id\|)>user",
    "question": rf"{_HEADING}(?:(?:Next )?(?i:question)(?: \d+)?|Q|Instruction)\**(?::|$)",
    "claim": rf"{_HEADING}(?:Claim|Statement)\**:|(?<=\n\n){_BARE_QUESTION}",
    "doubtful": rf"{_HEADING}(?:Problem|Exercise|Input|Q) ?\d*\**:|(?<=\n){_BARE_QUESTION}"
    r"|\bQuestion:|<\|im_end\|>|</s>",
}
_A_NAME = re.compile(r"\b(?:E\d+|[A-Z])\b")
_TURN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _OPENINGS.items()), re.M)


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))


def _end_of_opening_thought(reply: str) -> int:
    """Where the block of reasoning ends that the reply, or else its prompt, opens with; 0 if there is none."""
    closing = CLOSES.search(reply)
    opening = closing and OPENS.search(reply, 0, closing.start())
    return closing.end() if closing and not (opening and reply[: opening.start()].strip()) else 0


def _before_a_like_question(reply: str, question: str) -> str:
    """What comes before a line that asks the row's question of other nodes; empty if none does."""
    start = reply.find(f"\n{question[:12]}") if question else -1
    line = reply[start + 1 : start + 1 + 2 * len(question)]
    is_alike = start > 0 and _A_NAME.sub("", line).startswith(_A_NAME.sub("", question))
    return reply[:start] if is_alike and not line.startswith(question) else ""


def read_first_turn(kind: AnyAnswerType, reply: str, row: Row, cut_off: bool = False) -> Reading[Any] | None:
    r"""What a reply answers, without its reasoning and before any turn that it invents.

    Another question and its answer always end a reply. The row's own question, or a claim, may be an echo of the prompt
    or part of the working, so it ends a reply only if that has already answered.

    >>> read("count", "12\n\nQuestion: How many edges are there?\nAnswer: 17")
    12
    """
    reply = kind.shield(reply, row)
    whole, question = without_reasoning(reply), row.get("question") or ""
    opening = _before_a_like_question(whole, question)
    if opening and (found := kind.read(opening.strip(), row)) and found.rule == "bare answer":
        return found
    for turn in islice(_TURN.finditer(reply, _end_of_opening_thought(reply)), MOST_TRIED if len(reply) < LONG else 2):
        said, by_a_speaker = without_reasoning(reply[: turn.start()]), turn["speaker"]
        asks, *answers = re.split(_ANSWERING, reply[turn.end() : turn.end() + LONGEST_PROMPT], maxsplit=1)
        if not said or (SECOND_THOUGHTS.search(asks) and not by_a_speaker):
            continue
        is_the_same = _words(question) in _words(asks)
        is_doubtful = turn.lastgroup == "doubtful" or (is_the_same and not by_a_speaker)
        if is_doubtful and re.search(r"[a-z]{3} [a-z]{2}", said):
            found = kind.read(
                f"{said}\n", row, cut_off=True
            )  # prose may be working, so it must have declared an answer
        else:
            found = kind.read(said, row)
        if found or (answers and not is_the_same and turn.lastgroup in ("speaker", "question")):
            return found
    return kind.read(whole, row, cut_off)
