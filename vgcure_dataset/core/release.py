"""What a suite's importer gives: the pictures and questions that a paper's authors released."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from .row import Row
from .task import Question
from .wording import Wording

OURS, AUTHORS = "ours", "authors"  # whose prompts an import has


@dataclass(frozen=True)
class ReleasedPicture:
    """A picture file with no edge list, and the questions about it."""

    path: Path
    identity: str  # what row ids are made from
    columns: Row  # graph_id, structure, directed, and the sizes if they are known
    questions: Sequence[Question]


class Release(NamedTuple):
    pictures: Sequence[ReleasedPicture]  # in row order
    grey: bool  # whether they can lose their colour when they are shrunk


class Prediction(NamedTuple):
    """A row and its reply, from a file that the authors' own script wrote."""

    row: Row
    reply: object
    answered: bool


@dataclass(frozen=True)
class Importer:
    """How a suite reads its authors' release.

    Attributes:
        title: The release's name in cards and messages.
        holds: What its folder holds, for messages.
        marker: A path in its folder that tells it from other releases.
        read: The release in a folder, with its authors' prompts from a file or else in our wording.
        prompts: Patterns for where in its folder that file may be, the likeliest first.
        predictions: The rows of one JSON value in the authors' prediction files; None if the value is something else.
    """

    title: str
    holds: str
    marker: str
    read: Callable[[Path, Wording, Path | None], Release]
    prompts: Sequence[str] = ()
    predictions: Callable[[Mapping[str, object]], Sequence[Prediction] | None] = lambda value: None
