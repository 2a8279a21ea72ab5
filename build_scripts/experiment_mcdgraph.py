"""The paper's experiment: evaluate on VGCure, fine-tune on MCDGraph, and evaluate again.

The defaults are sized for a small CPU machine; docs/training.md has the full-size commands.
Run it again to go on after an interruption.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

import vgcure_dataset


def run(module: str, *arguments: object) -> None:
    subprocess.run([sys.executable, "-m", module, *map(str, arguments)], check=True)


def evaluate(model_args: str, output: Path) -> None:
    if not any(output.rglob("*_results.json")):
        # Without DEBUG, lmms-eval exits with 0 after a failure.
        logging = ("--log_samples", "--output_path", output, "--verbosity", "DEBUG")
        run("lmms_eval", "--model", "vgcure_hf", "--model_args", model_args, "--tasks", "vgcure_all", *logging)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("experiment"))
    parser.add_argument("--model", default="HuggingFaceTB/SmolVLM-256M-Instruct")
    parser.add_argument("--graphs", type=int, default=4, help="for each synthetic structure and direction")
    parser.add_argument("--samples", type=int, default=480, help="training rows")
    parser.add_argument("--dtype", default="float32", help="bfloat16 is faster on a CPU that has its instructions")
    arguments = parser.parse_args()
    out, dataset, adapter = arguments.out, arguments.out / "vgcure", arguments.out / "adapter"

    vgcure_dataset.build("vgcure", dataset, graphs=arguments.graphs, structures="synthetic")
    vgcure_dataset.build("mcdgraph", dataset)
    os.environ["VGCURE_DATASET"] = str(dataset)
    model_args = f"pretrained={arguments.model},dtype={arguments.dtype},do_image_splitting=False"
    evaluate(model_args, out / "before")
    run(
        "vgcure_dataset",
        *("train", "--model", arguments.model, "--preset", "cpu", "--out", adapter),
        *("--samples", arguments.samples, "--dtype", arguments.dtype),
    )
    evaluate(f"{model_args},adapter={adapter}", out / "after")

    runs = (out / "before", out / "after", "--name", "before", "--name", "after")
    run("vgcure_dataset", "score", *runs, "--format", "markdown")
    run("vgcure_dataset", "report", *runs, "--out", out / "report.html")
    record = json.loads((adapter / "vgcure_training.json").read_text(encoding="utf-8"))
    if record["held_out_loss_after"] >= record["held_out_loss_before"]:
        sys.exit("The held-out loss did not fall.")


if __name__ == "__main__":
    main()
