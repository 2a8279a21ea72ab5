"""From a photograph and its annotation to a cropped picture with a name tag on each node."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw

from ...core import Item, Options, Recipe
from ...core.geometry import Box, EdgeMark, Geometry, NodeMark, Point
from ...core.graph import Graph
from ...core.support.seeds import seeded
from ...graphs import sources
from ...graphs.drawing import photos
from ...graphs.drawing.text import TEXT_HEIGHT, bundled_font, mask
from .asking import neighbor_questions
from .bpmn import Bounds, read_diagram

SOURCE = "hdbpmn"
LONGEST_SIDE = 1568  # pixels
MARGIN = 0.03  # of the drawing's longer side
TAG_COLOUR, TAG_PADDING = (255, 235, 0), 3
# The sequence flows between these nodes are drawn as bits of dashed lines, which the prompt says to ignore.
NOT_ASKED_ABOUT = {"ex06_writer0103": ("Activity_1jkx4gc", "Activity_1cvkju9", "Activity_1o6x6kv")}


class SketchJob(NamedTuple):
    """One photograph and its annotation, as paths in the folder of sources."""

    picture: Path
    annotation: Path


class Crop(NamedTuple):
    """The part of a photograph that is kept, and by how much it is scaled."""

    box: Box
    scale: float

    @classmethod
    def around(cls, extent: Bounds, size: tuple[int, int]) -> "Crop":
        """A small drawing is enlarged, or the tags would hide its small nodes."""
        left, top, right, bottom = extent
        margin = MARGIN * max(right - left, bottom - top)
        left, top = int(max(0, left - margin)), int(max(0, top - margin))
        right, bottom = int(min(size[0], right + margin)), int(min(size[1], bottom + margin))
        return cls((left, top, right, bottom), LONGEST_SIDE / max(right - left, bottom - top))

    def place(self, point: Point) -> tuple[int, int]:
        return round((point[0] - self.box[0]) * self.scale), round((point[1] - self.box[1]) * self.scale)

    def of(self, photograph: Image.Image) -> Image.Image:
        return photograph.resize(self.place(self.box[2:]), Image.Resampling.LANCZOS, self.box)


def plan(recipe: Recipe[Options]) -> list[SketchJob]:
    """In a fixed random order, so that the first rows are a fair sample of the exercises and the writers."""
    files = [Path(entry.file) for entry in sources.registry() if entry.source == SOURCE]
    annotations = {path.stem: path for path in files if path.suffix == ".bpmn"}
    jobs = [SketchJob(path, annotations[path.stem]) for path in files if path.suffix != ".bpmn"]
    return seeded(SOURCE).sample(jobs, len(jobs))[: recipe.graphs]


def _tag_place(shape: Bounds, shapes: Iterable[Bounds]) -> Point:
    """A shape's centre. If other nodes are drawn inside it, as in a subprocess, the middle of its upper edge."""
    left, top, right, bottom = shape
    holds_others = any(left < other[0] < other[2] < right and top < other[1] < other[3] < bottom for other in shapes)
    return (left + right) / 2, top if holds_others else (top + bottom) / 2


def _stamp(picture: Image.Image, name: str, centre: tuple[int, int]) -> Box:
    """Draw a name in black on yellow, and give the tag's box."""
    ink = Image.fromarray(mask(name, bundled_font("DejaVuSans-Bold.ttf")))
    width, height = ink.width + 2 * TAG_PADDING, TEXT_HEIGHT + 2 * TAG_PADDING
    left = min(max(0, centre[0] - width // 2), picture.width - width)  # some nodes touch the photograph's edge
    top = min(max(0, centre[1] - height // 2), picture.height - height)
    ImageDraw.Draw(picture).rectangle((left, top, left + width - 1, top + height - 1), TAG_COLOUR)
    picture.paste("black", (left + TAG_PADDING, top + TAG_PADDING), ink)
    return left, top, left + width, top + height


def make(recipe: Recipe[Options], job: SketchJob) -> list[Item]:
    sketch, photograph = job.picture.stem, photos.opened(recipe.sources / job.picture).convert("RGB")
    diagram = read_diagram(recipe.sources / job.annotation, photograph.width)
    crop = Crop.around(diagram.extent, photograph.size)
    picture, rng = crop.of(photograph), seeded(recipe.seed, "sketches", sketch)

    shuffled = rng.sample(sorted(diagram.nodes), len(diagram.nodes))
    names = {node: f"E{number}" for number, node in enumerate(shuffled, 1)}
    tags = {}
    for node, name in names.items():
        centre = crop.place(_tag_place(diagram.nodes[node], diagram.nodes.values()))
        tags[name] = NodeMark(_stamp(picture, name, centre), name)

    flows = sorted(diagram.flows, key=lambda ends: list(map(shuffled.index, ends)))
    lines = [EdgeMark(names[a], names[b], [*map(crop.place, diagram.flows[a, b])], True, None, "") for a, b in flows]
    graph = Graph(True, tuple(tags), tuple((line.source, "", line.target) for line in lines))
    geometry = Geometry(picture.size, "photograph", tags, tuple(lines))
    starts = [name for node, name in names.items() if graph.out(name) and node not in NOT_ASKED_ABOUT.get(sketch, ())]
    asked = list(neighbor_questions(graph, geometry, rng.sample(starts, len(starts)), recipe.wording))
    return [Item(sketch, SOURCE, graph, geometry, asked, picture=photos.encoded(picture, as_jpeg=True))]
