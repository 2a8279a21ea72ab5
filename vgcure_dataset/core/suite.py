"""A suite: which graphs to draw, and what to ask about them. Everything else is shared."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from .check import Floor
from .geometry import Geometry
from .graph import Graph
from .recipe import Options, Recipe, Recorded
from .release import Importer
from .row import Row
from .stored import Stored
from .subset import Subset
from .task import Deferred, Question, Task
from .views import BeforeAfter, Breakdown, ByVariant, Headline, MeansTable, Scores, TaskFilter, TaskTable, every_task
from .wording import Frame, Wording

_NAME = re.compile(r"[a-z][a-z0-9_]*")
_CONFIG = re.compile(r"[A-Za-z][A-Za-z0-9_]*")


@dataclass(frozen=True)
class Item:
    """One picture.

    Attributes:
        graph_id: Its name within the suite. Intervals are clustered on it.
        structure: The generator or source of its graph.
        graph: What it shows.
        geometry: Where each mark is. With neither this nor ``picture``, the graph is left out, and counted.
        questions: Those that ``make`` wrote. The tasks' ``ask`` functions add theirs.
        replaced: How many graphs were passed over because they could not be drawn legibly.
        graph_b: The second graph, if it shows two.
        identity: What row ids are made from, if not the graph itself.
        font: A font file to use in place of the style's.
        picture: A finished PNG or JPEG, in a suite that does not draw. It needs no ``geometry``.
    """

    graph_id: str
    structure: str
    graph: Graph
    geometry: Geometry | None
    questions: Sequence[Question | Deferred] = ()
    replaced: int = 0
    graph_b: Graph | None = None
    identity: str = ""
    font: str | None = None
    picture: bytes | None = None


class BlindScope(NamedTuple):
    """The rows of a config that ``vgcure verify`` tries to answer blind, that is, without their pictures."""

    rows: Sequence[Row]
    judged: bool = True  # whether a high score fails the check, or is only reported
    detail: str = ""  # why, to print beside the score


def usual_frame(task: Task, row: Row, wording: Wording) -> Frame:
    """The suite's ``description``, and its entry ``CODE.format``."""
    return Frame(wording.fill(f"{task.suite}.description"), reply=wording.fill(f"{task.suite}.{task.code}.format"))


@dataclass(frozen=True)
class Suite:
    """A benchmark or a training set. Name one under the entry point group ``vgcure.suites`` to add it.

    Only the first group of attributes is needed, as in docs/guides/add-a-suite.md. Give the others by keyword.

    Required:
        name: What ``vgcure build`` calls it, in lower case.
        title: Its name for people.
        plan: Lists small picklable jobs in row order.
        make: Does one job, in a worker process. Its randomness must come from the recipe's seed and the job.
        tasks: Its kinds of question.
        wording: A YAML file of its prompts' words, all under the key ``name``.

    Building:
        options: Its own build options.
        draws: False if ``make`` brings finished pictures. ``vgcure verify`` then cannot compare them with their graphs,
            and ``vgcure build all`` leaves the suite out.
        sources: The names of the downloads that a recipe needs.
        split: ``test``, or ``train`` for a suite that has no lmms-eval tasks.
        can_train: Whether ``make`` obeys ``Recipe.for_training``, by giving only graphs that are ``is_for_training``.
        levels: How many degrees of difficulty it has, such as rungs. Each is a ``variant`` that ends in its number.
        problem: If it has levels, makes a picture of one, from 1, for a stream of problems. Each has a seed of its own.
        bytes_per_job: A generous guess, for the check of free space.
        chunk_jobs: How many jobs a worker is given at once; fewer if each is slow.
        importer: Reads its authors' release.

    Prompts:
        frame: The rest of a question's prompt, given its task and its row's ``variant`` and ``directed``.
        notation: The wording entries that explain a graph that is written out in place of its picture.

    The dataset folder:
        picture_config: Whether its pictures and their geometry are stored once, in the config ``graphs``.
        subsets: Its shares of the named samples, such as ``mini``.
        card: A Jinja file with its blocks of the dataset card.

    Verifying:
        legend: The relation that each colour of unlabelled line stands for.
        check_picture: A further check of each stored picture. It gives what is wrong.
        blind_scope: Narrows the check that its questions cannot be answered blind, for a recorded recipe.
        floors: Scores simulated models that ignore part of the picture, on the rows of a task that has two labels or
            ``baselines``.

    Results:
        groups: lmms-eval groups besides ``NAME_all``.
        protocols: Other arithmetics for ``--protocol``, each with the warning that its tables must carry.
        headlines: Its columns of the leaderboard. The default is the mean of every task.
        tables: How its scores are shown. The default is one table of every task.
        figures: Its charts in the report.
        variants: Whether ``vgcure score --json`` gives its tasks' scores by ``variant`` too.
        summary: What ``vgcure score --json`` gives under its name, for a run that has any of its tasks.
        findings: Sentences for the report on what a run can see. The default counts the tasks where it beats guessing.
        transcription: The code of the task that asks for each picture's labelled edges, if others have a ``solve``.
        order: Where it stands among the suites of its package.
    """

    name: str
    title: str
    plan: Callable[[Recipe[Any]], Sequence[Any]]
    make: Callable[[Recipe[Any], Any], Sequence[Item]]
    tasks: Sequence[Task]
    wording: Path
    options: type[Options] = Options
    sources: Callable[[Recipe[Any]], Sequence[str]] = lambda recipe: ()
    split: str = "test"
    frame: Callable[[Task, Row, Wording], Frame] = usual_frame
    notation: Sequence[str] = ("text.description",)
    picture_config: bool = False
    legend: Mapping[str, str] = field(default_factory=dict)
    bytes_per_job: int = 50_000
    chunk_jobs: int = 50
    check_picture: Callable[[Row], Sequence[str]] = lambda row: ()
    blind_scope: Callable[[Task, Recorded, Sequence[Row]], BlindScope] = lambda task, recipe, rows: BlindScope(rows)
    floors: Callable[[Task, Sequence[Stored]], Iterable[Floor]] | None = None
    card: Path | None = None
    groups: Mapping[str, TaskFilter] = field(default_factory=dict)
    protocols: Mapping[str, str] = field(default_factory=dict)
    tables: Sequence[TaskTable | MeansTable | BeforeAfter] = ()
    figures: Sequence[Breakdown | ByVariant] = ()
    summary: Callable[[Scores], Mapping[str, object]] | None = None
    importer: Importer | None = None
    order: int = 0
    can_train: bool = False
    headlines: Sequence[Headline] = (Headline("All"),)
    subsets: Sequence[Subset] = ()
    variants: bool = True
    findings: Callable[[Scores], Iterable[str]] | None = None
    draws: bool = True
    levels: int = 0
    problem: Callable[[Recipe[Any], int], Sequence[Item]] | None = None
    transcription: str = ""

    def __post_init__(self) -> None:
        if not _NAME.fullmatch(self.name) or self.name == "all":
            raise ValueError(f"a suite's name is lower-case letters, digits and _, and not 'all'; got {self.name!r}")
        filled = {
            "tasks": tuple(map(self._adopted, self.tasks)),
            "groups": {**self.groups, f"{self.name}_all": every_task} if self.split == "test" else {},
            "tables": self.tables or [TaskTable(self.title)],
        }
        for name, value in filled.items():
            object.__setattr__(self, name, value)

    def _adopted(self, task: Task) -> Task:
        config = task.config or f"{self.name}_{task.code}"
        if not _CONFIG.fullmatch(config):
            raise ValueError(f"a config's name is letters, digits and _; got {config!r}")
        title = task.title or task.code.replace("_", " ").capitalize()
        return replace(task, suite=self.name, config=config, title=title, category=task.category or self.name)

    def picked(self, picks: TaskFilter) -> list[Task]:
        return list(filter(picks, self.tasks))

    @property
    def sections(self) -> dict[str, list[Task]]:
        """Its tasks under the title of each table that compares runs. Questions and claims may share their codes."""
        questions, claims = ([task for task in self.tasks if task.format == form] for form in ("qa", "fc"))
        if questions and claims:
            return {f"{self.title} questions": questions, f"{self.title} claims": claims}
        return {self.title: list(self.tasks)}
