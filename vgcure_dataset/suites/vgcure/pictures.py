"""Which graphs VGCure draws, and how a variant draws the same ones."""

from collections.abc import Iterator
from fractions import Fraction
from random import Random

from ...core import Item, Recipe
from ...core.graph import Graph
from ...core.support.errors import VGCureError
from ...core.support.seeds import seeded
from ...graphs import shapes
from ...graphs.drawing.arrange import arrange
from ...graphs.drawing.scene import Look
from ...graphs.drawing.styles import STYLES
from ...graphs.names import NAMINGS
from ...graphs.real import REAL
from ...graphs.synthetic import SYNTHETIC
from .options import VGCureOptions
from .own_graphs import GraphJob, own_jobs
from .questions import questions

PAPER_GRAPHS = dict.fromkeys(SYNTHETIC, 400) | {
    "dblp": 200,
    "dbpedia": 200,
    "openflights": 100,
    "pubchem": 400,
    "social": 300,
}
MOST_CANDIDATES = 20
GOLDEN = (5**0.5 - 1) / 2


def plan(recipe: Recipe[VGCureOptions]) -> list[GraphJob]:
    """Structures and directions interleaved, so that the first rows of a config are a fair sample."""
    if recipe.options.inputs and recipe.for_training:
        raise VGCureError("A test build of your graphs would show the same ones; leave out --from, or --split train.")
    if recipe.options.inputs:
        return own_jobs(recipe)
    counts = {name: recipe.graphs or PAPER_GRAPHS[name] for name in recipe.options.structures}
    jobs = [GraphJob(name, directed, n) for name in counts for n in range(counts[name]) for directed in (True, False)]
    return sorted(jobs, key=lambda job: Fraction(job.number, counts[job.structure]))


def _candidates(recipe: Recipe[VGCureOptions], job: GraphJob, rng: Random) -> Iterator[Graph]:
    # Golden-ratio steps spread the sizes of real graphs evenly, so that means hold for any seed or count.
    quantile = (seeded(recipe.stream, job.structure, job.directed).random() + job.number * GOLDEN) % 1
    nodes = recipe.options.nodes
    for _ in range(MOST_CANDIDATES):
        if job.structure in REAL and nodes:
            shape = REAL[job.structure].sample_within(recipe.sources, rng, nodes)
        elif job.structure in REAL:
            shape = REAL[job.structure].sample(recipe.sources, rng, quantile)
        else:
            shape = SYNTHETIC[job.structure](rng, rng.randint(*nodes) if nodes else None)
        yield shapes.name(shape, job.directed, rng, recipe.for_training)


def make(recipe: Recipe[VGCureOptions], job: GraphJob) -> list[Item]:
    """The first candidate that the default look can draw, in the recipe's look."""
    key = (recipe.stream, "vgcure", job.structure, job.directed, job.number)
    options = recipe.options
    default = Look(font=options.font if options.keep_names else None)
    replaced = -1
    for graph in job.given or _candidates(recipe, job, seeded(*key)):
        replaced += 1
        if geometry := arrange(graph, seeded(*key, "layout"), default):
            break

    names = {node: node for node in graph.nodes}
    if options.names != "default":
        names = dict(zip(graph.nodes, NAMINGS[options.names](len(names), seeded(*key, "names")), strict=True))
    shown = graph.renamed(names)
    look = Look(STYLES[options.style], options.layout, options.font)
    if geometry and (look != default or shown != graph):
        geometry = arrange(shown, seeded(*key, "layout"), look)
    asked = list(questions(graph, names, recipe.wording, seeded(*key, "questions").getrandbits(64)))
    graph_id = f"{job.structure}-{'d' if job.directed else 'u'}-{job.number:04}"
    return [
        Item(graph_id, job.structure, shown, geometry, asked, replaced, identity=graph.to_json(), font=options.font)
    ]
