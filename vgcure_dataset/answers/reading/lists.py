"""Reading a list of names from encoded text (see ``vocabulary``)."""

import re

from .replies import CONCLUDING, REFUSAL, read_declared, sentences
from .vocabulary import TOKEN, Vocabulary

_ASIDE = r"(?: ?\([^()]{0,60}\))?"
_ITEM = rf"(?:(?:node|relation) )?[\"']?{TOKEN}[\"']?{_ASIDE}"
_RUN = rf"{_ITEM}(?:(?: ?[,;&] ?| )(?:and )?{_ITEM})*"
_PREDICATE = re.compile(
    rf"(?:\b(?:is|are|be|includes?|namely|gives?)|[:=]) ?(?:only |just |the |nodes |relations )*({_RUN})"
    r"(?= ?(?:$|[.!;:]|, ?(?!⟦| ⟦| ?and ⟦)| (?:and|so|but|because|since|which|as|via|only)\b(?! ⟦)))",
    re.I,
)
_SUBJECT = re.compile(
    rf"(?:^|\n|[,;:] |\b(?:and|so|thus|only|both|nodes|that) )({_RUN}) (is|are|leads?|joins?)\b", re.I
)
_BARE = re.compile(rf"(?:{TOKEN}|[\s,;.&\"'(){{}}\[\]…•→>+-]|and|[ER]\d+\b|\d+[.)])+")
_BRACKETS = re.compile(r"\[([^\[\]]*)(?:\]|$)|\{([^{}:]*)\}")
_BULLET = re.compile(r"(?m)^ ?(?:[-•+]|\d+[.)]) ?(.*)$")
_NEGATED = re.compile(r"\b(?:not|no|neither|never|cannot|except|excluding)\b|n't", re.I)
_EMPTY = re.compile(
    r"^\W*(?:none|nothing|empty(?: list| set)?|∅)\W*(?:$|[.\n]| of\b)|\b(?:is|are) none\b"
    r"|(?:\bno|(?:not|n't) have any) (?:such |other |common |out-)*"
    r"(?:nodes?|neighbou?rs?|relations?|entities|films?)\b",
    re.I,
)


def _bracketed(text: str, vocabulary: Vocabulary) -> list[str] | None:
    """The list that opens the text, or else the last one. Lists side by side are one list."""
    lists: list[tuple[int, list[str]]] = []
    end = 0
    for match in _BRACKETS.finditer(text):
        inside = match[1] if match[1] is not None else match[2]
        names = vocabulary.items(inside)
        if names or (not inside.strip() and match[0][-1] in "]}"):
            between = text[end : match.start()]
            if lists and re.fullmatch(r"\s*or\s*", between):
                return None
            if lists and re.fullmatch(r"[\s,]*(?:and)?\s*", between):
                lists[-1][1].extend(names)
            else:
                lists.append((match.start(), names))
            end = match.end()
    if not lists:
        return None
    opens = not re.search(r"\w", text[: lists[0][0]]) and not re.match(r"[^\]]*\] (?:is|are)\b", text)
    if opens and not CONCLUDING.search(text):
        return lists[0][1]
    # A list may be a step of the working, with the conclusion after it in words.
    return (
        None
        if _PREDICATE.search(text, end)
        and re.search(r"[.\n]", text[end:])
        and not opens
        and (CONCLUDING.search(text, end) or any(f"of {vocabulary.token(n)}" in text[end:] for n in lists[-1][1]))
        else lists[-1][1]
    )


def _run_names(run: str, vocabulary: Vocabulary) -> list[str]:
    return vocabulary.names(re.sub(r"\([^()]*\)", "", run))


def _in_prose(text: str, vocabulary: Vocabulary, asked: set[str]) -> list[str]:
    """Names that a sentence offers as the answer, not those that restate the question or lead up to it."""
    parts = [part for part in sentences(text) if not part.endswith("?") and not REFUSAL.search(part)]
    concluding = [i for i, part in enumerate(parts) if CONCLUDING.search(part) and re.search(TOKEN, part)]
    if concluding:
        ending = [CONCLUDING.split(parts[concluding[-1]])[-1], *parts[concluding[-1] + 1 :]]
        if names := _in_prose("\n".join(CONCLUDING.sub("", part) for part in ending), vocabulary, asked):
            return names
    clauses = [
        clause
        for part in parts
        for clause in re.split(r",? \b(?:but|while|whereas|because|since|although)\b|,(?= not\b)", part)
        if not _NEGATED.search(clause)
    ]
    prose = "\n".join(clauses)
    offered: list[tuple[int, str]] = []
    for match in _PREDICATE.finditer(prose.replace("\n", ";")):
        offered += [(match.end(), name) for name in _run_names(match[1], vocabulary)]
    for match in _SUBJECT.finditer(prose):
        # In "R5 leads to E2", the subject is the answer even if the question names it too.
        answers = vocabulary.prefix == "R" and match[2].lower() not in ("is", "are")
        offered += [(match.end(), name) for name in _run_names(match[1], vocabulary) if answers or name not in asked]
    if not offered:
        offered = [
            (m.end(), name) for m in re.finditer(TOKEN, prose) if (name := vocabulary.names(m[0])[0]) not in asked
        ]
    # A name from which the reply goes on to another was a stepping stone.
    final = [
        name
        for position, name in sorted(offered, key=lambda item: item[0])
        if not re.search(
            rf"\b(?:of|from) {vocabulary.token(name)}|to {vocabulary.token(name)} (?:is|are)\b", prose[position:], re.I
        )
    ]
    return final or [name for _, name in offered]


def _names(text: str, vocabulary: Vocabulary, asked: set[str]) -> list[str] | None:
    text = re.sub(rf" ?\(not [^()]{{1,60}}\)|(?<=\bof )\[({TOKEN})\]", r"\1", text)  # neither is a list of answers
    first = re.split(r"\n\n|\n(?! ?[-•+⟦\d])|\.\s(?!⟦\d+⟧\s*(?:$|\n))", text.strip(), maxsplit=1)[0]
    if _BARE.fullmatch(first) and re.search(TOKEN, first):
        # In "E1 -> E4 -> E9", only the name at the end is the answer.
        if ends := vocabulary.names(re.sub(rf"{TOKEN}[ -]*(?:R\d+[ -]*)?[→>]", "", first)):
            return ends
        names = vocabulary.names(first)
        return [name for name in names if name not in asked] or names
    if re.fullmatch(rf"(?:either )?\W*{TOKEN}\W* or \W*{TOKEN}\W*", first, re.I):
        return None
    if (bracketed := _bracketed(text, vocabulary)) is not None:
        return bracketed
    bullets = list(_BULLET.finditer(text))
    if bullets and not _in_prose(text[bullets[-1].end() :], vocabulary, asked):
        lines = [bullet[1] for bullet in bullets]
        names = [
            name
            for line in lines
            for name in (
                _run_names(line, vocabulary)
                if re.fullmatch(rf"{_RUN}\W*", line, re.I)
                else _in_prose(line, vocabulary, asked)
            )
        ]
        if names and not any(f"of {vocabulary.token(name)}" in text for name in set(names) - asked):
            return names
    if not vocabulary.numbered and re.fullmatch(r"[^.:\n]*\.?", text) and "," in text:
        items = vocabulary.items(text)
        if (
            all(len(item.split()) <= 4 or item in vocabulary.listed for item in items)
            and set(items) & set(vocabulary.listed)
            and not re.search(r"\b(?:is|are)\b", text)
        ):
            return items
    if re.search(rf"{TOKEN} or {TOKEN}", text):
        return None
    if _EMPTY.match(text):
        return []
    return _in_prose(text, vocabulary, asked) or ([] if _EMPTY.search(text) else None)


def read_names(text: str, vocabulary: Vocabulary, question: str) -> list[str] | None:
    """The distinct names that encoded text gives as its answer, in its order."""
    asked = set(vocabulary.names(vocabulary.encode(question)))
    names = read_declared(text, lambda part: _names(part, vocabulary, asked))
    return None if names is None else list(dict.fromkeys(names))
