"""Endless training rows, made in memory. Each picture is a pure function of the seed and of its place in the stream."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

from ..core import Condition, Item, Question, Recipe, Row, Suite, registry
from ..core.row import row_id
from ..core.support.errors import VGCureError
from ..core.support.seeds import digest, seeded
from ..core.task import Tallies
from ..dataset.building.build import own_options, refuse_unused
from ..dataset.building.passes import picture_columns, picture_of, questions_about
from ..dataset.store.schema import QUESTION_SCHEMA
from ..evaluation import protocol
from ..graphs.sources import fetch
from .examples import chat, taught_reply

SHARDS = 6720  # each is endless. Nearly any number of processes and workers divides this
TALLIED_JOBS = 200  # whose true counts stand for a whole build's, in choosing false ones
MOST_EMPTY = 1000  # pictures in a row that give no row


class Level(NamedTuple):
    """One degree of difficulty of a suite. Its number is 0 if the suite has no levels."""

    suite: str
    number: int


def _configs_named(name: str) -> list[str]:
    known = {suite.name: [task.config for task in suite.tasks] for suite in registry.suites().values()}
    known |= {config: [config] for config in registry.tasks()}
    known |= {task: [member.task.config] for task, member in protocol.eval_tasks().items()}
    known |= {group: [member.task.config for member in members] for group, members in protocol.eval_groups().items()}
    if name not in known:
        raise VGCureError(f"There is no task {name!r}; did you mean {get_close_matches(name, known, 1, 0)[0]}?")
    return known[name]


def _levels(suite: Suite, wanted: Sequence[int] | None, options: Mapping[str, object]) -> list[Level]:
    if not (suite.can_train or suite.split == "train"):
        raise VGCureError(f"{suite.name} has no training split, so it gives no problems; leave its tasks out.")
    every = list(filter(own_options(suite, options).includes, range(1, suite.levels + 1)))
    if not every:
        return [Level(suite.name, 0)]
    if wanted is not None and not (wanted and set(wanted) <= set(every)):
        raise VGCureError(f"The levels are {wanted}; give numbers from {every[0]} to {every[-1]} for {suite.name}.")
    return [Level(suite.name, number) for number in every if wanted is None or number in wanted]


@dataclass(frozen=True)
class Stream:
    """``split`` is ``train`` or ``validation``, and ``options`` are those of the suites' builds."""

    configs: Sequence[str]
    levels: Sequence[Level]
    seed: int
    condition: Condition
    options: Mapping[str, object]
    split: str = "train"

    @classmethod
    def of(
        cls,
        tasks: str | Iterable[str],
        seed: int,
        levels: Iterable[int] | None,
        prompt: str = "direct",
        **options: object,
    ) -> "Stream":
        names = tasks.split(",") if isinstance(tasks, str) else tasks
        configs = list(dict.fromkeys(config for name in names for config in _configs_named(name.strip())))
        suites = [registry.suites()[name] for name in dict.fromkeys(registry.tasks()[one].suite for one in configs)]
        wanted = None if levels is None else [levels] if isinstance(levels, int) else list(levels)
        if not suites:
            raise VGCureError("There are no tasks; give one, such as primer_neighbors.")
        if wanted is not None and not any(suite.levels for suite in suites):
            raise VGCureError("Levels are rungs, steps or sizes, which these tasks lack; leave the levels out.")
        refuse_unused(options, suites)
        each = [level for suite in suites for level in _levels(suite, wanted, options)]
        # By default a stream needs no download.
        stream = cls(
            configs, each, seed, Condition.from_environment("image", prompt), {"structures": "synthetic"} | options
        )
        stream._recipes  # noqa: B018 (bad options are refused now)
        return stream

    @cached_property
    def _recipes(self) -> dict[str, Recipe[Any]]:
        recipes = {}
        for suite in (registry.suites()[level.suite] for level in self.levels):
            splits = {"for_training": suite.can_train, "for_validation": self.split == "validation"}
            recipe = Recipe(own_options(suite, self.options), registry.wording(), **splits)  # type: ignore[arg-type]
            recipes[suite.name] = replace(recipe, sources=fetch(suite.sources(recipe), None))
        return recipes

    @cached_property
    def _jobs(self) -> dict[str, Sequence[Any]]:
        plain = (level.suite for level in self.levels if not level.number)
        return {name: registry.suites()[name].plan(self._recipes[name]) for name in plain}

    @cached_property
    def _tallies(self) -> Tallies:
        tallies: dict[str, Counter[int]] = defaultdict(Counter)
        for name, jobs in self._jobs.items():
            items = (
                item for job in jobs[:TALLIED_JOBS] for item in registry.suites()[name].make(self._recipes[name], job)
            )
            for pool, value in (
                one.tally() for item in items for one in item.questions if not isinstance(one, Question)
            ):
                tallies[pool][value] += 1
        return tallies

    def _settled(self, question: Any) -> list[Question]:
        if isinstance(question, Question):
            return [question]
        pool, value = question.tally()
        return question.settle({**self._tallies, pool: self._tallies[pool] + Counter([value])})

    def _rows(self, suite: Suite, recipe: Recipe[Any], item: Item) -> Iterator[Row]:
        wanted = [one for one in questions_about(suite, recipe, item) if one.config in self.configs]
        if not (picture := wanted and picture_of(item)):
            return
        columns = picture_columns(replace(item, graph_id=f"{item.graph_id}-{recipe.seed:x}"), recipe)
        columns["avg_degree"] = 2 * len(item.graph.edges) / len(item.graph.nodes)
        for question in (settled for one in wanted for settled in self._settled(one)):
            task = registry.tasks()[question.config]
            row: Row = columns | {
                "id": row_id(
                    task.config, columns["graph_id"], columns["graph"] or "", question.identity or question.prompt
                ),
                "image": {"bytes": picture, "path": None},
                "question": question.question,
                "prompt": question.prompt,
                "answer": question.answer,
                "answer_type": task.answer_to({"variant": question.variant}).name,
                "task": task.code,
                "format": task.format,
                "category": task.category,
                "variant": question.variant,
                "contradicted": False,
            }
            yield row | {"prompt": self.condition.prompt_for(row, task, suite, recipe.wording)}

    def rows(self, level: Level, *place: object) -> list[Row]:
        """The rows about one new graph, which any JSON values place in the stream."""
        suite = registry.suites()[level.suite]
        for attempt in range(MOST_EMPTY):
            recipe = replace(self._recipes[suite.name], seed=int(digest(self.seed, self.split, place, attempt), 16))
            with registry.running(suite):
                if suite.problem:
                    items = suite.problem(recipe, level.number)
                else:
                    items = suite.make(recipe, seeded(recipe.seed).choice(self._jobs[suite.name]))
            if rows := [row for item in items for row in self._rows(suite, recipe, item)]:
                return rows
        raise VGCureError(f"No graph of {suite.name} gives a row of {', '.join(self.configs)}; choose other options.")

    def sample(self, pictures: int) -> list[Row]:
        """The validation rows of so many graphs of each level."""
        held_out = replace(self, split="validation")
        return [
            row for number in range(pictures) for level in self.levels for row in held_out.rows(level, level, number)
        ]

    def _endless(self, shards: Sequence[int], as_chat: bool) -> Iterator[Mapping[str, object]]:
        """The suites take turns, and so do each one's levels."""
        by_suite = [[level for level in self.levels if level.suite == suite] for suite in self._recipes]
        for number in count():
            turn, suite = divmod(number, len(by_suite))
            level = by_suite[suite][turn % len(by_suite[suite])]
            for row in (row for shard in shards for row in self.rows(level, shard, number)):
                answer = taught_reply(row, self.condition)
                chats = {"prompt": chat("user", row["prompt"]), "completion": chat("assistant", answer)}
                yield {**row, **chats} if as_chat else row

    def as_dataset(self, as_chat: bool) -> Any:
        import datasets  # slow to import

        features = datasets.Features.from_arrow_schema(QUESTION_SCHEMA)
        features["image"] = datasets.Image(mode="RGB")
        if as_chat:
            message = datasets.List({"role": datasets.Value("string"), "content": datasets.Value("string")})
            features["prompt"] = features["completion"] = message
        arguments = {"shards": list(range(SHARDS)), "as_chat": as_chat}
        return datasets.IterableDataset.from_generator(self._endless, features, arguments)
