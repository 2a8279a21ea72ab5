"""Draw docs/pictures/teaching.png from results/primer: the validation curve, and a reply before and after training."""

import json
import lzma
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

import vgcure_dataset
from vgcure_dataset.training.presets import PRESETS

ROOT = Path(__file__).parent.parent
KEPT = ROOT / "results" / "primer"
SHOWN_STEP = "step_5"
LINES = ("2 lines", "3 lines", "4 joined lines", "2 curves", "3 curves", "4 joined curves")


def replies(name: str) -> dict[str, str]:
    with lzma.open(KEPT / f"{name}.jsonl.xz", "rt", encoding="utf-8") as file:
        return {line["id"]: line["response"] for line in map(json.loads, file)}


def main() -> None:
    figure = Figure(figsize=(9, 3.9), layout="constrained")
    curve, example = figure.subplots(1, 2, width_ratios=(3, 2))

    table = pd.read_csv(KEPT / "validation.csv").dropna(subset="variant")
    scores = 100 * table.pivot(index="step", columns="variant", values="value")
    pictures_a_step = PRESETS["primer"].global_batch_size
    names = [f"Step {number}: {lines}" for number, lines in enumerate(LINES, 1)]
    curve.plot(scores.index * pictures_a_step, scores, marker=".", label=names)
    curve.set(xlabel="Pictures trained on", ylabel="Neighbors exactly right, %", ylim=(-2, 102))
    curve.spines[["top", "right"]].set_visible(False)
    curve.legend(fontsize="small", frameon=False, loc="lower right")

    before, after = replies("untrained"), replies("trained")
    rows = (row for row in vgcure_dataset.load("primer_neighbors", split="test") if row["variant"] == SHOWN_STEP)
    row = next(row for row in rows if vgcure_dataset.score(row, after[row["id"]]).value == 1)
    example.imshow(row["image"].convert("RGB"))
    example.set(xticks=[], yticks=[])
    example.set_title(row["prompt"], fontsize="medium")
    example.set_xlabel(f"Before: {before[row['id']].strip()[:44]}\nAfter: {after[row['id']].strip()}", loc="left")
    figure.savefig(ROOT / "docs" / "pictures" / "teaching.png", dpi=110, bbox_inches="tight")


if __name__ == "__main__":
    main()
