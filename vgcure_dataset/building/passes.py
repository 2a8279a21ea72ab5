"""The two passes of a build: draw every picture, then write every config."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from .. import registry
from ..core import Item, Question, Recipe, Row, Suite
from ..drawing.paint import paint
from ..errors import VGCureError
from ..progress import progress
from ..seeds import digest, seeded
from ..store.manifest import SuiteRecord
from ..store.schema import GRAPHS, MINI
from ..workers import Workers
from .spool import FILE_CHUNKS, Chunk, ChunkWriter, ConfigFile, write_config


def _asked(suite: Suite, recipe: Recipe[Any], item: Item) -> Iterator[Question]:
    """The questions that the tasks' ``ask`` functions have about a picture."""
    for task in suite.tasks:
        for ask in task.ask(item.graph, seeded(recipe.seed, task.config, item.graph_id)) if task.ask else ():
            text = recipe.wording.fill(f"{suite.name}.{task.code}.question", **ask.slots)
            frame = suite.frame(task, {"variant": ask.variant, "directed": item.graph.directed}, recipe.wording)
            yield Question(task.config, text, frame.around(text), ask.answer, ask.variant)


def _draw_chunk(work: tuple[str, Recipe[Any], Sequence[object], int, Path]) -> Chunk:
    name, recipe, jobs, start, path = work
    suite = registry.suites()[name]
    writer = ChunkWriter(path)
    for number, item in ((n, item) for n, job in enumerate(jobs, start) for item in suite.make(recipe, job)):
        # A graph that is left out still counts, so that every variant gets the same false counts.
        writer.tally(item.questions)
        writer.chunk.sums[item.structure].update(replaced=item.replaced, left_out=int(not item.geometry))
        if not item.geometry:
            continue
        if number < suite.mini and not recipe.for_training:
            writer.chunk.mini.add(item.graph_id)
        graph = item.graph.to_json()
        columns: Row = {
            "graph_id": f"{item.graph_id}-train" if recipe.for_training else item.graph_id,
            "structure": item.structure,
            "directed": item.graph.directed,
            "num_nodes": len(item.graph.nodes),
            "num_edges": len(item.graph.edges),
            "graph": graph,
            "graph_b": item.graph_b.to_json() if item.graph_b else None,
            "geometry": item.geometry.to_json(),
        }
        questions = [*item.questions, *_asked(suite, recipe, item)]
        writer.add(paint(item.geometry, item.font), item.geometry.size, questions, item.identity or graph, columns)
    return writer.close()


def draw(
    suite: Suite, recipe: Recipe[Any], jobs: Sequence[object], staging: Path, workers: Workers, show: bool
) -> list[Chunk]:
    work = [
        (suite.name, recipe, jobs[start : start + suite.chunk_jobs], start, staging / f"{suite.name}-{start}.spool")
        for start in range(0, len(jobs), suite.chunk_jobs)
    ]
    chunks = []
    with progress(f"Drawing {suite.title}", len(jobs), show) as advance:
        for part, chunk in zip(work, workers.map(_draw_chunk, work), strict=True):
            chunks.append(chunk)
            advance(len(part[2]))
    if not any(chunk.configs for chunk in chunks):
        raise VGCureError(f"No graph could be drawn legibly, as {recipe.options.if_undrawable}.")
    return chunks


def _statistics(chunks: Sequence[Chunk]) -> dict[str, dict[str, float]]:
    sums: dict[str, Counter[str]] = defaultdict(Counter)
    for chunk in chunks:
        for structure, counts in chunk.sums.items():
            sums[structure].update(counts)
    return {
        structure: {name: total[name] for name in ("pictures", "replaced", "left_out")}
        | {
            f"mean_{name}": round(total[name] / max(1, total["pictures"]), 2)
            for name in ("nodes", "edges", "bytes", "pixels")
        }
        for structure, total in sums.items()
    }


def write(
    suite: Suite,
    split: str,
    chunks: Sequence[Chunk],
    staging: Path,
    workers: Workers,
    show: bool,
    recipe: dict[str, object],
) -> SuiteRecord:
    """Turn spool files into staged Parquet files. A config with no rows is left out of the dataset."""
    tallies: dict[str, Counter[int]] = defaultdict(Counter)
    for chunk in chunks:
        for pool, counts in chunk.tallies.items():
            tallies[pool].update(counts)
    work = []
    for name in [task.config for task in suite.tasks] + ([GRAPHS] if suite.picture_config else []):
        paths = [chunk.path for chunk in chunks if name in chunk.configs]
        for at in range(0, len(paths), FILE_CHUNKS):
            work.append(ConfigFile(staging, name, split, paths[at : at + FILE_CHUNKS], tallies))
    if in_mini := [chunk for chunk in chunks if chunk.mini]:
        graphs = {graph for chunk in in_mini for graph in chunk.mini}
        work.append(ConfigFile(staging, MINI, split, [chunk.path for chunk in in_mini], tallies, graphs))
    files, digests = [], []
    with progress(f"Writing {suite.title}", len(work), show) as advance:
        for job, (file, content) in zip(work, workers.map(write_config, work), strict=True):
            if file:
                files.append(file)
            if job.config != MINI:  # it is a copy, and builds from before it have the same rows
                digests.append(content)
            advance(1)
    for chunk in chunks:
        chunk.path.unlink()
    return SuiteRecord(recipe, digest(digests), files, _statistics(chunks))
