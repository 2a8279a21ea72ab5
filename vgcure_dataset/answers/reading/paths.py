"""Reading paths and cycles from encoded text (see ``vocabulary``)."""

import re
from typing import Literal

from .replies import CONCLUDING, REFUSAL, read_declared, sentences
from .vocabulary import TOKEN, Vocabulary

Found = list[list[str]] | Literal["yes"]

_ARROW = r"(?:[-–—=]+>?|→|⟶|➔|⇒|↔|<-+>|>|\\to|\\rightarrow)"
_STEP = rf" ?(?:(?:{_ARROW} ?)?[(\[]?R\d+[)\]]? ?)?{_ARROW} ?(?:\(R\d+\) ?)?"
_PATH = re.compile(
    rf"(?P<chain>{TOKEN}(?:{_STEP}{TOKEN})+|{TOKEN}(?: to {TOKEN}){{2,}})"
    rf"|[\[(](?P<listed>[^\[\]()]*)(?:[\])]|(?P<cut>$))"
    rf"|(?P<bare>{TOKEN}(?:, ?{TOKEN})+)"
)
_NO = re.compile(r"\W*(?:no|false|none)(?= ?(?:$|[\n.,!:;)\]}\"'(\[–—]|- )| there\b| because\b)", re.I)
_YES = re.compile(r"\W*(?:yes|true)\b", re.I)
_NO_PATH = re.compile(
    r"\bno (?:such |valid |directed |possible |simple )*(?:paths?|cycles?|way|route)\b|\bunreachable\b"
    r"|\bthere (?:is none|are none|is(?: not|n't) one)\b"
    r"|(?:\bnot|n't) (?:a |any |have a |have any |exist a |exist any )(?:directed )?(?:path|cycle)"
    r"|(?:\bnot|n't) (?:be )?(?:reach|exist|connected(?! direct))|\bcannot (?:be )?reach",
    re.I,
)
_A_PATH = re.compile(
    r"\bthere (?:is|are|exists?) (?:a|an|one|two|several|multiple|\d+) (?:\w+ )?paths?\b|\bpath exists|\bis reachable",
    re.I,
)
_REJECTED = re.compile(r"\b(?:fails?|invalid|dead end|longer|not|cannot)\b|n't", re.I)


def _listed(text: str, vocabulary: Vocabulary) -> list[list[str]]:
    found = []
    for match in _PATH.finditer(text):
        inside = match["listed"]
        if inside is not None and len(re.findall(rf"{TOKEN}{_STEP}", inside)) and "," in inside:
            found += _listed(inside, vocabulary)  # a list of arrow chains
        elif not (match["cut"] is not None and found):  # a last path that was cut off is no path
            names = vocabulary.names(match[0]) if inside is None else vocabulary.items(inside)
            found += [names] if len(names) > 1 else []
    return found


def _paths(text: str, vocabulary: Vocabulary) -> Found | None:
    if re.match(r"\W*(?:yes|no) ?(?:or|/) ?(?:yes|no)\b", text, re.I):
        return None
    if _NO.match(text) or re.fullmatch(r"\[\s*(?:\[\s*\])?\s*\]\.?", text):
        return []
    parts = [
        part for part in sentences(re.sub(r"(?<=[\[,])\s*\n\s*|\s*\n\s*(?=\])", " ", text)) if not part.endswith("?")
    ]
    # Working may come first, and the verdict on a later line or after "so".
    for i in reversed(range(len(parts))):
        ending = CONCLUDING.split(parts[i])[-1]
        if not _YES.match(text) and (
            _NO.match(ending) or (_NO_PATH.search(ending) and i == len(parts) - 1 and not re.search(r"\bbut\b", ending))
        ):
            return []
        if (_YES.match(ending) or ending != parts[i]) and _listed(" ".join([ending, *parts[i + 1 :]]), vocabulary):
            parts = (
                parts
                if _YES.match(text) and not _YES.match(ending) and "[[" not in ending
                else [ending, *parts[i + 1 :]]
            )
            break
    clauses = [clause for part in parts for clause in re.split(r"\b(?:but|however)\b", part)]
    nested = [clause for clause in clauses if re.search(r"\[\s*\[", clause) and _listed(clause, vocabulary)]
    paths = [
        path
        for clause in nested[-1:] or clauses
        if not _REJECTED.search(clause) or nested
        for path in _listed(clause, vocabulary)
    ]
    if _YES.match(text):
        return paths or "yes"
    if REFUSAL.search(text):
        return None
    if parts and _NO_PATH.search(parts[0]) and not re.search(r"\bbut\b", parts[0]):
        return []
    if paths:
        return paths
    if _NO_PATH.search(text):
        return []
    return (
        "yes"
        if any(
            _YES.match(part) or (_A_PATH.search(part) and not re.search(r"\b(?:if|whether)\b", part, re.I))
            for part in parts
        )
        else None
    )


def read_paths(text: str, vocabulary: Vocabulary) -> Found | None:
    """The distinct paths; ``[]`` for No, and ``"yes"`` for a Yes that lists none."""
    paths = read_declared(text, lambda part: _paths(part, vocabulary))
    if paths == "yes" and isinstance(earlier := _paths(text, vocabulary), list) and earlier:
        paths = earlier  # "The path is E3 -> E4, so the answer is yes."
    return [list(path) for path in dict.fromkeys(map(tuple, paths))] if isinstance(paths, list) else paths
