"""Whether each wrong answer came from seeing wrongly or from reasoning wrongly, by the model's own transcription."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import cycle
from typing import NamedTuple

from ...answers.reading.vocabulary import asked_nodes
from ...answers.scoring import score
from ...answers.types.edges import stated_edges
from ...core import Row, Task, registry
from ...core.graph import Graph
from ...core.reply import Reply
from .scored_run import Scored, ScoredRun

SAW, REASONED, NEITHER = "saw wrongly", "reasoned wrongly", "neither"
NO_ANSWER, NO_TRANSCRIPTION = "no answer", "no transcription"
CAUSES = (SAW, REASONED, NEITHER, NO_ANSWER, NO_TRANSCRIPTION)


class Diagnosed(NamedTuple):
    """A reply to a problem."""

    item: Scored
    solver: Scored | None  # an exact solver's answer from the picture's transcription; None if that was not asked for
    cause: str | None  # None if the answer is right, or never arrived

    @property
    def has_both_replies(self) -> bool:
        return self.solver is not None and not self.solver.score.failed


def _written_down(transcription: Scored, row: Row) -> Graph | None:
    """It has only the nodes that the model or the question names. Of two labels for one edge, the later stands."""
    if transcription.score.parsed is None:
        return None
    stated = stated_edges(transcription.reply.text or "", transcription.row, transcription.score.cut_off)
    ends = tuple if row["directed"] else sorted
    labels = {tuple(ends((source, target))): label for source, target, label in stated if source != target}
    nodes = sorted({*asked_nodes(row), *(name for pair in labels for name in pair)})
    return Graph(row["directed"], tuple(nodes), tuple((a, label, b) for (a, b), label in sorted(labels.items())))


def _answer_for(graph: Graph | None, task: Task, row: Row) -> str | None:
    try:
        return task.solve(graph, asked_nodes(row)) if task.solve and graph else None
    except ValueError:  # such as for an edge with no weight
        return None


def _is_right_for(graph: Graph, task: Task, item: Scored) -> bool:
    if (answer := _answer_for(graph, task, item.row)) is None:
        return False
    row: Row = {**item.row, "graph": graph.to_json(), "answer": answer}
    kind = task.answer_to(row)
    return kind.grade(item.score.parsed, kind.gold(row), row).value == 1


def _cause(task: Task, item: Scored, graph: Graph | None, solver: Scored | None) -> str | None:
    if item.score.value == 1 or item.score.failed:
        return None
    if item.score.parsed is None:
        return NO_ANSWER
    if not (graph and solver and solver.reply.text):
        return NO_TRANSCRIPTION
    # A list of edges cannot show a node that the model saw with no edge.
    every_node = tuple(sorted({*graph.nodes, *Graph.from_json(item.row["graph"] or "").nodes}))
    if any(_is_right_for(replace(graph, nodes=nodes), task, item) for nodes in {graph.nodes, every_node}):
        return SAW
    return REASONED if solver.score.value == 1 else NEITHER


def _diagnosed(task: Task, item: Scored, transcription: Scored | None) -> Diagnosed:
    if transcription is None:
        return Diagnosed(item, None, _cause(task, item, None, None))
    if item.score.failed or transcription.score.failed:
        failed = Scored(item.row, Reply.failed(), score(item.row, None))
        return Diagnosed(item, failed, _cause(task, item, None, None))
    is_unfinished = transcription.score.cut_off and transcription.score.value < 1  # it may have seen the rest
    graph = None if is_unfinished else _written_down(transcription, item.row)
    answer = _answer_for(graph, task, item.row) or ""
    solver = Scored(item.row, Reply(answer), score(item.row, answer))
    return Diagnosed(item, solver, _cause(task, item, graph, solver))


def _of_task(task: Task, items: Sequence[Scored], transcriptions: Sequence[Scored]) -> Iterator[Diagnosed]:
    """A row's repeats take its picture's transcriptions in turn."""
    by_picture = defaultdict(list)
    for one in transcriptions:
        by_picture[one.row["graph_id"], one.row["graph"]].append(one)
    turns = {picture: cycle(own) for picture, own in by_picture.items()}
    for item in items:
        own = turns.get((item.row["graph_id"], item.row["graph"]))
        yield _diagnosed(task, item, next(own) if own else None)


@lru_cache(maxsize=16)
def diagnose(run: ScoredRun) -> Mapping[str, Sequence[Diagnosed]]:
    """By config, for each task that has a solver, if the run was asked to transcribe any of its pictures."""
    found = {}
    for suite in registry.suites().values() if run.saw_picture_only else ():
        own = {task.code: run.tasks[task.config] for task in suite.tasks if task.config in run.tasks}
        for scores in (scores for scores in own.values() if scores.task.solve and suite.transcription in own):
            found[scores.task.config] = list(_of_task(scores.task, scores.items, own[suite.transcription].items))
    return {config: each for config, each in found.items() if any(one.has_both_replies for one in each)}


def cause_of_each(run: ScoredRun) -> dict[int, str | None]:
    """By the ``id`` of each of the run's items, as a row's repeats may differ."""
    return {id(one.item): one.cause for each in diagnose(run).values() for one in each}
