"""Why a VKG-QA answer is wrong, where its task says more than its answer type."""

from typing import cast

from ...core import Score, Stored, reasons


def _names_a_wrong_neighbour(stored: Stored, score: Score) -> bool:
    topic = stored.row["question"].split('"')[1]
    neighbours = {name for edge in stored.graph["edges"] if topic in edge[::2] for name in edge[::2]} - {topic}
    return bool(neighbours & set(cast(list[str], score.parsed)) - set(cast(list[str], score.gold)))


def reversed_arrow(stored: Stored, score: Score) -> str:
    return reasons.REVERSED


def another_relation(stored: Stored, score: Score) -> str | None:
    return reasons.WRONG_RELATION if _names_a_wrong_neighbour(stored, score) else None


def stopped_early(stored: Stored, score: Score) -> str | None:
    return reasons.ONE_HOP if _names_a_wrong_neighbour(stored, score) else None
