"""Write docs/reference/gallery.md and its pictures from the tasks' declarations and from small real builds."""

import io
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw, ImageFont

import vgcure_dataset
from vgcure_dataset import Row, Suite, Task
from vgcure_dataset.core import registry
from vgcure_dataset.core.row import config_of
from vgcure_dataset.dataset.store.dataset import Dataset
from vgcure_dataset.graphs.drawing.layouts import LAYOUTS
from vgcure_dataset.graphs.drawing.styles import STYLES
from vgcure_dataset.graphs.drawing.text import bundled_font

DOCS = Path(__file__).parent.parent / "docs"
CELL = 400


def table(header: str, rows: list[tuple[str, ...]]) -> str:
    lines = [header, "|".join(["---"] * len(rows[0])), *(" | ".join(row) for row in rows)]
    return "".join(f"| {line} |\n" for line in lines)


def task_table(suite: Suite) -> str:
    def measures(task: Task) -> str:
        return ", ".join(f"`{metric.name}`" for metric in task.metrics_under()) if suite.groups else "none"

    rows: list[tuple[str, ...]] = [
        (f"`{task.config}`", task.title, task.category, task.answer_names, measures(task)) for task in suite.tasks
    ]
    return table("Config | Task | Category | Answer type | Metrics", rows)


def forms_table() -> str:
    forms: dict[str, dict[str, str]] = defaultdict(dict)
    for key in registry.wording().keys("vgcure.forms"):
        *task, kind = key.split(".")[2:]
        forms[", ".join(task)][kind] = registry.wording()[key]
    return table("Task | Question | Claim", [(task, f.get("question", ""), f["claim"]) for task, f in forms.items()])


def built(suites: str | list[str], **options: Any) -> dict[bytes, list[Row]]:
    """The question rows of a small build, by picture."""
    by_picture = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        dataset = Dataset.open(vgcure_dataset.build(suites, folder, jobs=1, progress=False, **options))
        for config in (name for name in dataset.files if name in registry.tasks()):
            for row in dataset.rows(config):
                by_picture[row["image"]["bytes"]].append(row)
    return by_picture


def example(name: str, rows: list[Row]) -> str:
    (DOCS / "pictures" / f"{name}.png").write_bytes(rows[0]["image"]["bytes"])
    cells: list[tuple[str, ...]] = [
        (f"`{config_of(row['id'])}`", row["question"], f"`{row['answer']}`") for row in rows
    ]
    return f"![A picture from {name}](../pictures/{name}.png)\n\n{table('Config | Question | Answer', cells)}"


def write_sheet(name: str, pictures: dict[str, bytes], columns: int) -> None:
    """Pictures in a grid, each under its caption."""
    sheet = Image.new("RGB", (CELL * columns, (CELL + 30) * (len(pictures) // columns)), "white")
    font = ImageFont.truetype(bundled_font("DejaVuSans-Bold.ttf"), 18)
    for place, (caption, png) in enumerate(pictures.items()):
        picture = Image.open(io.BytesIO(png)).convert("RGB")
        picture.thumbnail((CELL - 12, CELL - 12), Image.Resampling.LANCZOS)
        x, y = place % columns * CELL + CELL // 2, place // columns * (CELL + 30)
        sheet.paste(picture, (x - picture.width // 2, y + 30 + (CELL - picture.height) // 2))
        ImageDraw.Draw(sheet).text((x, y + 20), caption, "black", font, anchor="mm")
    sheet.quantize(64, Image.Quantize.FASTOCTREE).save(DOCS / "pictures" / f"{name}.png", optimize=True)


def write_looks() -> None:
    """One graph in every style (across) and layout (down)."""
    one_graph = {"structures": "sbm", "graphs": 1, "nodes": 7, "seed": 1}
    pictures = {
        f"{style}, {layout}": next(iter(built("vgcure", style=style, layout=layout, **one_graph)))
        for layout in LAYOUTS
        for style in STYLES
    }
    write_sheet("looks", pictures, len(STYLES))


def main() -> None:
    directed = [rows for rows in built("vgcure", structures="sbm", graphs=30).values() if rows[0]["directed"]]
    fullest = min(directed, key=lambda rows: (-len(rows), rows[0]["num_edges"]))
    rungs = built("ladder", graphs=1)
    write_sheet("ladder", {rows[0]["variant"].replace("_", " "): png for png, rows in rungs.items()}, 4)
    others = [*built(["mcdgraph", "vna"], graphs=1).values(), list(rungs.values())[2]]
    others += [rows for rows in built("algorithms", graphs=1).values() if rows[0]["graph_id"] == "max_flow-size_1-0000"]
    parts = [
        "<!-- Written by build_scripts/write_gallery.py; do not edit. -->\n\n# Gallery of tasks\n",
        "This page lists every task, with examples. Groups average each task's first [metric](metrics.md).\n"
        "[Suites and tasks](suites.md#names) says how to name a task when you run it.\n",
    ]
    for suite in registry.own_suites():
        parts += [f"## {suite.title}\n", task_table(suite)]
        if suite.name == "vgcure":
            parts += ["### Forms\n", forms_table(), "### All the rows about one graph\n", example("vgcure", fullest)]
        for name in (task.config for task in suite.tasks):
            rows = next((rows for rows in others if config_of(rows[0]["id"]) == name), None)
            parts += [example(name, rows)] if rows else []
        if suite.name == "vkgqa":
            parts.append("Its pictures hold other people's data; see `vgcure show --config vkgqa_multi_hop`.\n")
    (DOCS / "reference" / "gallery.md").write_text("\n".join(parts), encoding="utf-8")
    write_looks()


if __name__ == "__main__":
    main()
