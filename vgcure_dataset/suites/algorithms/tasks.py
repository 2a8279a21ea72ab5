"""A task for each problem, with its shortcuts as baselines, and one that asks for each picture's edges."""

from collections.abc import Iterator, Sequence
from functools import partial
from statistics import fmean

from ...answers import LabelledEdges
from ...answers.reading.vocabulary import asked_nodes
from ...core import Floor, Frame, Stored, Task, Wording
from ...core.graph import Graph
from ...core.lists import write_lists
from . import checks
from .problems import BY_CODE, PROBLEMS, Problem, written
from .puzzle import Puzzle, Shortcut
from .shortcuts import BY_EDGES, BY_LAYOUT

EDGES = "edges"
TITLES = {"max_flow": "Maximum flow", "matching": "Maximum matching"}
LIMIT, YES_OR_NO_LIMIT = 0.25, 0.55  # of what a shortcut may get
FEWEST_JUDGED = 60  # rows


def frame(code: str, directed: bool, wording: Wording) -> Frame:
    description = wording.fill(f"algorithms.description.{'directed' if directed else 'undirected'}")
    if code == EDGES:
        return Frame(description, reply=wording.fill("algorithms.edges.format"))
    return Frame(description, reply=wording.fill("algorithms.reply", form=wording.fill(f"algorithms.{code}.form")))


def transcribed(graph: Graph) -> str:
    return write_lists([[a, b, label] if label else [a, b] for a, label, b in graph.edges])


def _reply(shortcut: Shortcut, stored: Stored) -> str:
    graph = Graph.from_json(stored.row["graph"] or "")
    return written(shortcut(Puzzle(graph, asked_nodes(stored.row), graph.nodes, stored.geometry["nodes"])))


def _task(problem: Problem) -> Task:
    shortcuts = BY_EDGES[problem.code] | BY_LAYOUT[problem.code]
    return Task(
        problem.code,
        problem.answer,
        getattr(checks, problem.code),
        title=TITLES.get(problem.code, ""),
        baselines={name: partial(_reply, rule) for name, rule in shortcuts.items()},
        invites_reasoning=True,
        solve=problem.solve,
    )


def _fills_a_side(stored: Stored) -> bool:
    """Whether the size of the smaller side is that of the matching. That gives no pairs, so it is no baseline."""
    return stored.row["answer"].count("E") >= len(stored.graph["nodes"]) - 1


def floors(task: Task, rows: Sequence[Stored]) -> Iterator[Floor]:
    kind, limit = task.answer, YES_OR_NO_LIMIT if BY_CODE[task.code].is_yes_or_no else LIMIT
    shares = {
        name: fmean(kind.score(kind.read(reply(stored), stored.row), stored.row).value for stored in rows)
        for name, reply in task.baselines.items()
    }
    if task.code == "matching":
        shares["Size of the smaller side"] = fmean(map(_fills_a_side, rows))
    for name, share in shares.items():
        works = share > limit and len(rows) >= FEWEST_JUDGED
        yield Floor(name, share, problems=[f"{name!r} gets {share:.1%}, over the limit {limit:.0%}"] if works else [])


TASKS = [*map(_task, PROBLEMS), Task(EDGES, LabelledEdges(), checks.edges, title="Every edge", category="tracing")]
