"""The two passes of a build or an import: put every picture in a chunk, then write every config."""

import io
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PIL import Image

from ...core import Deferred, Item, Question, Recipe, Row, Suite, registry
from ...core.support.progress import collected
from ...core.support.seeds import digest, seeded
from ...core.support.workers import Workers
from ...graphs.drawing.paint import paint
from ..store.manifest import SuiteRecord
from ..store.schema import GRAPHS
from .chunks import FILE_CHUNKS, Chunk, ChunkWriter, ConfigFile, SubsetRows, write_config

Job = TypeVar("Job")
K = TypeVar("K")


def _asked(suite: Suite, recipe: Recipe[Any], item: Item) -> Iterator[Question]:
    """The questions that the tasks' ``ask`` functions have about a picture."""
    for task in suite.tasks:
        for ask in task.ask(item.graph, seeded(recipe.seed, task.config, item.graph_id)) if task.ask else ():
            if ask.training_only and recipe.added_split != "train":
                continue
            text = recipe.wording.fill(f"{suite.name}.{task.code}.question", **ask.slots)
            frame = suite.frame(task, {"variant": ask.variant, "directed": item.graph.directed}, recipe.wording)
            yield Question(task.config, text, frame.around(text), ask.answer, ask.variant)


def questions_about(suite: Suite, recipe: Recipe[Any], item: Item) -> list[Question | Deferred]:
    with registry.running(suite):
        return [*item.questions, *_asked(suite, recipe, item)]


def picture_of(item: Item) -> bytes | None:
    return item.picture or (paint(item.geometry, item.font) if item.geometry else None)


def picture_columns(item: Item, recipe: Recipe[Any]) -> Row:
    return {
        "graph_id": f"{item.graph_id}-{recipe.added_split}" if recipe.added_split else item.graph_id,
        "structure": item.structure,
        "directed": item.graph.directed,
        "num_nodes": len(item.graph.nodes),
        "num_edges": len(item.graph.edges),
        "graph": item.graph.to_json(),
        "graph_b": item.graph_b.to_json() if item.graph_b else None,
        "geometry": item.geometry.to_json() if item.geometry else None,
    }


def draw(suite_name: str, recipe: Recipe[Any], writer: ChunkWriter, numbered_job: tuple[int, object]) -> None:
    """Add the pictures of one of a suite's jobs to a chunk."""
    suite, (number, job) = registry.suites()[suite_name], numbered_job
    with registry.running(suite):
        items = list(suite.make(recipe, job))
    for item in items:
        # A graph that is left out still counts, so that every variant gets the same false counts.
        writer.count_deferred(item.questions)
        picture = picture_of(item)
        writer.chunk.sums[item.structure].update(replaced=item.replaced, left_out=int(not picture))
        if not picture:
            continue
        for subset in suite.subsets:
            if number < subset.jobs and not recipe.for_training:
                writer.chunk.subsets[subset.name].add(item.graph_id)
        size = item.geometry.size if item.geometry else Image.open(io.BytesIO(picture)).size
        writer.add(
            picture,
            size,
            questions_about(suite, recipe, item),
            item.identity or item.graph.to_json(),
            picture_columns(item, recipe),
        )


def _fill_chunk(add: Callable[[ChunkWriter, Job], None], work: tuple[Path, Sequence[Job]]) -> Chunk:
    path, jobs = work
    writer = ChunkWriter(path)
    for job in jobs:
        add(writer, job)
    return writer.close()


def _totals(parts: Iterable[Mapping[str, Counter[K]]]) -> dict[str, Counter[K]]:
    totals: dict[str, Counter[K]] = defaultdict(Counter)
    for part in parts:
        for name, counts in part.items():
            totals[name].update(counts)
    return totals


def _statistics(chunks: Sequence[Chunk]) -> dict[str, dict[str, float]]:
    return {
        structure: {name: total[name] for name in ("pictures", "replaced", "left_out")}
        | {
            f"mean_{name}": round(total[name] / max(1, total["pictures"]), 2)
            for name in ("nodes", "edges", "bytes", "pixels")
        }
        for structure, total in _totals(chunk.sums for chunk in chunks).items()
    }


@dataclass(frozen=True)
class Passes:
    suite: Suite
    staging: Path
    workers: Workers
    show: bool = True

    def fill(self, label: str, add: Callable[[ChunkWriter, Job], None], jobs: Sequence[Job]) -> list[Chunk]:
        """Have the workers ``add`` each job's pictures to a chunk."""
        size = self.suite.chunk_jobs
        work = {self.staging / f"{at}.chunk": jobs[at : at + size] for at in range(0, len(jobs), size)}
        chunks = self.workers.map(partial(_fill_chunk, add), work.items())
        return collected(label, chunks, list(map(len, work.values())), self.show)

    def write(self, chunks: Sequence[Chunk], split: str, recipe: dict[str, object]) -> SuiteRecord:
        """Turn chunks into staged Parquet files. A config with no rows is left out of the dataset."""
        suite, staging, tallies = self.suite, self.staging, _totals(chunk.tallies for chunk in chunks)
        work = []
        for name in [task.config for task in suite.tasks] + ([GRAPHS] if suite.picture_config else []):
            paths = [chunk.path for chunk in chunks if name in chunk.configs]
            for at in range(0, len(paths), FILE_CHUNKS):
                work.append(ConfigFile(staging, name, split, paths[at : at + FILE_CHUNKS], tallies))
        for subset in suite.subsets:
            if graphs := {chunk.path: chunk.subsets[subset.name] for chunk in chunks if subset.name in chunk.subsets}:
                configs = [task.config for task in suite.picked(subset.picks)]
                selection = SubsetRows(configs, set().union(*graphs.values()), subset.questions)
                work.append(ConfigFile(staging, subset.name, split, list(graphs), tallies, selection))
        written = collected(f"Writing {suite.title}", self.workers.map(write_config, work), [1] * len(work), self.show)
        for chunk in chunks:
            chunk.path.unlink()
        # A subset is a copy, so a build has one fingerprint with or without it.
        digests = [content for job, (_, content) in zip(work, written, strict=True) if not job.selection]
        return SuiteRecord(recipe, digest(digests), [file for file, _ in written if file], _statistics(chunks))
