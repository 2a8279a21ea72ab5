"""Measure what training teaches: train SmolVLM-256M on a CPU, and evaluate it before and after.

Each step is a `vgcure` command, which is printed as it starts. Run the script again to go on after an interruption.
docs/results.md has the outcome.
"""

import argparse
import os
import shlex
import subprocess
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from vgcure_dataset.core import registry

MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"
USUAL_PIXELS = 512
CLAIMS = [config for config, task in registry.tasks().items() if task.suite == "vgcure" and config.endswith("_fc")]
# Keeps glibc from returning each large tensor's memory to the kernel, which on a CPU is a large share of a step.
ALLOCATOR = {"MALLOC_MMAP_THRESHOLD_": "2000000000", "MALLOC_TRIM_THRESHOLD_": "8000000000"}


@dataclass(frozen=True)
class Plan:
    """One training run. ``training`` and ``validation`` give the ``--graphs`` of each suite."""

    training: dict[str, int]
    validation: dict[str, int]
    tune: str = "language,connector"
    pixels: int = USUAL_PIXELS
    weights: dict[str, float] = field(default_factory=dict)
    validation_steps: int = 60
    curriculum: bool = True
    seed: int = 0  # of the training graphs

    def times(self, factor: int) -> "Plan":
        training = {suite: graphs * factor for suite, graphs in self.training.items()}
        return replace(self, training=training, validation_steps=self.validation_steps * factor)


LADDER_ONLY = Plan(training={"ladder": 60}, validation={"ladder": 10})
TRIES = {
    "frozen-512": LADDER_ONLY,
    "vision-384": replace(LADDER_ONLY, pixels=384, tune="language,connector,vision"),
}
# The short runs learned little from the ladder, whose names are hard to read in one tile, so this is mostly VGCure.
# A claim costs as much as a question and has only a verdict to learn from, so few claims are kept.
FIRST_ROUND = Plan(
    training={"vgcure": 7, "ladder": 5, "twins": 2},
    validation={"vgcure": 1},
    weights=dict.fromkeys(CLAIMS, 0.15),
    validation_steps=80,
)
# Goes on from the first round's weights, on new graphs in random order. It is validated only at its two ends.
SECOND_ROUND = replace(
    FIRST_ROUND, training={"vgcure": 11, "ladder": 3, "twins": 2}, validation_steps=1000, curriculum=False, seed=1
)


@dataclass(frozen=True)
class Test:
    """One evaluation on test rows, under the benchmark's own prompts."""

    tasks: str
    max_tokens: int = 64


TESTS = {"quick": Test("vgcure_quick"), "mini": Test("vgcure_mini"), "sketches": Test("sketches_all", 256)}
RUNS = {  # the tests that each takes
    "after": ("quick", "mini", "sketches"),
    "no-picture": ("quick", "mini"),
    "before": ("quick", "mini", "sketches"),
}
EVALUATIONS = [f"{run}/{test}" for run, tests in RUNS.items() for test in tests]


def vgcure(*arguments: object, **variables: str) -> None:
    words = [str(argument) for argument in arguments]
    print(*(f"{name}={value}" for name, value in variables.items()), "vgcure", shlex.join(words), flush=True)
    done = subprocess.run([sys.executable, "-m", "vgcure_dataset", *words], env=ALLOCATOR | os.environ | variables)
    if done.returncode:
        sys.exit(done.returncode)


def picture_options(flag: str, pixels: int) -> list[str]:
    """One tile for each picture, of so many pixels a side."""
    size = [] if pixels == USUAL_PIXELS else [flag, f'max_image_size={{"longest_edge":{pixels}}}']
    return [flag, "do_image_splitting=False", *size]


def train(model: str | Path, plan: Plan, out: Path, dtype: str) -> Path:
    """Returns the folder of the trained model's whole weights."""
    dataset = out / "vgcure"
    for split, sizes, seed in (("train", plan.training, plan.seed), ("validation", plan.validation, 0)):
        for suite, graphs in sizes.items():
            rungs = ("--rungs", "1-2") if suite == "ladder" else ()
            vgcure("build", suite, "--split", split, "--graphs", graphs, "--seed", seed, *rungs, "--out", dataset)
    vgcure(
        *("train", "--model", model, "--dataset", dataset, "--out", out / "adapter", "--preset", "cpu"),
        *("--dtype", dtype, "--samples", 1_000_000, "--held-out", 0, "--validation-steps", plan.validation_steps),
        *("--tune", plan.tune, "--lora-rank", 32, "--lora-alpha", 64, "--learning-rate", 5e-4),
        *("--global-batch-size", 16, "--merge", *(["--curriculum"] if plan.curriculum else [])),
        *(f"--weight={config}={weight}" for config, weight in plan.weights.items()),
        *picture_options("--processor-option", plan.pixels),
    )
    return out / "adapter" / "merged"


def train_both_rounds(times: int, out: Path, dtype: str) -> None:
    """Also leaves one validation curve of the two."""
    from vgcure_dataset.training.validation import PICTURE, TABLE, draw_curve  # loads torch, which is slow

    so_far = train(MODEL, FIRST_ROUND.times(times), out / "round-1", dtype)
    train(so_far, SECOND_ROUND.times(times), out / "round-2", dtype)
    first, second = (pd.read_csv(out / name / "adapter" / TABLE) for name in ("round-1", "round-2"))
    second = second[second["step"] > 0]  # it starts where the first ended
    curve = pd.concat([first, second.assign(step=second["step"] + first["step"].max())]).fillna({"variant": ""})
    curve.to_csv(out / TABLE, index=False, float_format="%.4f")
    draw_curve(curve, out / PICTURE)


def evaluate(evaluation: str, out: Path, dtype: str) -> None:
    """`vgcure eval` runs local weights through lmms-eval."""
    run, test = evaluation.split("/")
    model = MODEL if run == "before" else out / "round-2" / "adapter" / "merged"
    vgcure(
        *("eval", f"hf/{model}", "--tasks", TESTS[test].tasks, "--max-tokens", TESTS[test].max_tokens),
        *("--option", f"dtype={dtype}", *picture_options("--option", USUAL_PIXELS)),
        *("--out", out / "runs" / evaluation),
        VGCURE_INPUT="none" if run == "no-picture" else "image",
    )


def compare(out: Path) -> None:
    """Print each test's tables, with a line for each run that has taken it."""
    for test in TESTS:
        folders = {run: out / "runs" / run / test for run in RUNS}
        finished = {run: folder for run, folder in folders.items() if (folder / "report.html").is_file()}
        if finished:
            vgcure("score", *finished.values(), *(f"--name={run}" for run in finished), "--tables", "all")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, help="default: experiment/main, or experiment/ and the name of the try")
    parser.add_argument("--times", type=int, default=1, help="train on so many times the graphs, into another --out")
    parser.add_argument("--dtype", default="float32", help="bfloat16 is faster on a CPU that has its instructions")
    parser.add_argument("--try", dest="short", choices=TRIES, help="make one short run, scored on validation rows")
    parser.add_argument("--only", nargs="+", choices=["train", *EVALUATIONS], help="take only these steps")
    arguments = parser.parse_args()
    out = arguments.out or Path("experiment", arguments.short or "main")
    if arguments.short:
        train(MODEL, TRIES[arguments.short].times(arguments.times), out, arguments.dtype)
        return
    for step in arguments.only or ["train", *EVALUATIONS]:
        if step == "train":
            train_both_rounds(arguments.times, out, arguments.dtype)
        else:
            evaluate(step, out, arguments.dtype)
    compare(out)


if __name__ == "__main__":
    main()
