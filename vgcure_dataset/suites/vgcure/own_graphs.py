"""Turning a user's graphs into VGCure jobs: small ones whole, large ones sampled."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from random import Random
from typing import NamedTuple

from ...core import Recipe
from ...core.graph import Graph, is_for_training
from ...core.support.errors import VGCureError
from ...core.support.progress import note
from ...core.support.seeds import seeded
from ...graphs.drawing.scene import Look
from ...graphs.drawing.styles import STYLES
from ...graphs.drawing.text import require_drawable
from ...graphs.edge_list import EdgeList
from ...graphs.shapes import RELATIONS
from .options import VGCureOptions

WHOLE_UP_TO = 20  # nodes, unless --nodes says otherwise
SAMPLE_NODES = (7, 15)
SAMPLES = 100
STAND_INS = 3  # for a sample that cannot be drawn
LONGEST_NAME = 80
UNNAMED_RELATION = "link"


class GraphJob(NamedTuple):
    """One VGCure picture, before it is drawn."""

    structure: str
    directed: bool
    number: int
    given: tuple[Graph, ...] = ()  # the user's own graph, then any stand-ins for it


def _graph(source: EdgeList, nodes: Sequence[int], keep_names: bool, rng: Random) -> Graph:
    """The part of ``source`` on ``nodes``. Edges that share a relation still share one when it is anonymised."""
    while True:
        order = sorted(nodes, key=source.names.__getitem__) if keep_names else rng.sample(list(nodes), len(nodes))
        names = [source.names[node] if keep_names else f"E{i + 1}" for i, node in enumerate(order)]
        edges = source.among(order)
        used = sorted({relation for _, relation, _ in edges})
        if source.relations == [""]:
            relations = [rng.choice(RELATIONS) for _ in edges]
        else:
            codes = rng.sample(range(1, max(len(RELATIONS), len(used)) + 1), len(used))
            shown = {
                r: (r or UNNAMED_RELATION) if keep_names else f"R{code}" for r, code in zip(used, codes, strict=True)
            }
            relations = [shown[relation] for _, relation, _ in edges]
        named = tuple((names[a], relation, names[b]) for (a, _, b), relation in zip(edges, relations, strict=True))
        graph = Graph(source.directed, tuple(names), named)
        if keep_names or not is_for_training(graph):
            return graph


def _sample(source: EdgeList, sizes: tuple[int, int], tightly: bool, rng: Random) -> list[int]:
    """Connected nodes round a random one: as many as a random size, if its component has that many."""
    size, network = rng.randint(*sizes), source.network
    best: list[int] = []
    for _ in range(20):
        start = int(rng.choice(divmod(source.codes[rng.randrange(len(source.codes))], len(source.names))))
        nodes = network.most_visited(start, size, rng) if tightly else network.grown(start, size, rng)
        best = max(best, nodes, key=len)
        if len(best) >= min(size, sizes[0]):
            break
    return best


def _jobs(recipe: Recipe[VGCureOptions], source: EdgeList, structure: str) -> Iterator[GraphJob]:
    sizes, keep_names = recipe.options.nodes, recipe.options.keep_names
    is_small = len(source.names) <= (sizes[1] if sizes else WHOLE_UP_TO)
    for number in range(1 if is_small else recipe.graphs or SAMPLES):
        rng = seeded(recipe.seed, "own", source.digest, number)
        parts: list[Sequence[int]] = [range(len(source.names))]
        if not is_small:
            # A walk finds a node's close community; stand-ins are looser, so more likely to be drawable.
            parts = [_sample(source, sizes or SAMPLE_NODES, turn == 0, rng) for turn in range(1 + STAND_INS)]
        yield GraphJob(
            structure, source.directed, number, tuple(_graph(source, part, keep_names, rng) for part in parts)
        )


def _check_names(options: VGCureOptions, jobs: Sequence[GraphJob]) -> None:
    fonts = {Look(STYLES[style], font=options.font).font_file for style in ("default", options.style)}
    for text in sorted({text for job in jobs for graph in job.given for text in (*graph.nodes, *graph.relations)}):
        if len(text) > LONGEST_NAME:
            raise VGCureError(
                f"The name {text[:40]!r}... is over {LONGEST_NAME} characters; shorten it, or leave out --keep-names."
            )
        for font in sorted(fonts):
            require_drawable(text, font)


def own_jobs(recipe: Recipe[VGCureOptions]) -> list[GraphJob]:
    """The jobs of all the user's graphs, interleaved."""
    placed: list[tuple[Fraction, GraphJob]] = []
    for structure, source in recipe.options.inputs.items():
        jobs = list(_jobs(recipe, source, structure))
        placed += [(Fraction(job.number, len(jobs)), job) for job in jobs]
        use = "used whole" if len(jobs[0].given) == 1 else f"sampled into {len(jobs):,} graphs"
        made_up = ", with random relations" if source.relations == [""] else ""
        note(
            f"{source.title}: {len(source.names):,} nodes and {len(source.codes):,} edges, {use}{made_up}\n"
            f"  {source.account()}",
            recipe.verbose,
        )
    jobs = [job for _, job in sorted(placed, key=lambda pair: pair[0])]
    if recipe.options.keep_names:
        _check_names(recipe.options, jobs)
    return jobs
