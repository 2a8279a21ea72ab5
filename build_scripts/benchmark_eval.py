"""Time the shared-prefix path beside one ``generate`` call a question, on all the questions of a few graphs."""

import argparse
import io
import json
import os
import tempfile
import time
from collections import defaultdict

import torch
from PIL import Image

import vgcure_dataset
from lmms_eval_tasks import settings
from lmms_eval_tasks.models import loading
from lmms_eval_tasks.models.generation import Generator, Prompt
from lmms_eval_tasks.models.hf import DEFAULT_BATCH
from vgcure_dataset.progress import progress
from vgcure_dataset.store.dataset import Dataset


def questions_by_picture(graphs: int) -> list[tuple[Image.Image, list[Prompt]]]:
    prompts: dict[bytes, list[Prompt]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        vgcure_dataset.build(out=folder, graphs=-(-graphs // 10), structures="synthetic", jobs=1, progress=False)
        os.environ["VGCURE_DATASET"] = folder
        dataset = Dataset.open()
        for config in dataset.files.keys() - {"graphs"}:
            budget = getattr(settings, f"max_new_tokens__{config}")
            for row in dataset.rows(config, ["image", "prompt"]):
                prompts[row["image"]["bytes"]].append(Prompt(row["prompt"], budget))
        pictures = [row["image"]["bytes"] for row in dataset.rows("graphs", ["image"])][:graphs]
    return [
        (Image.open(io.BytesIO(png)).convert("RGB"), sorted(prompts[png], key=lambda p: p.text)) for png in pictures
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolVLM-256M-Instruct")
    parser.add_argument("--graphs", type=int, default=3)
    parser.add_argument("--dtype", default="float32")
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--no-tiling", action="store_true", help="SmolVLM's do_image_splitting=False")
    parser.add_argument("--cpu-time", action="store_true", help="count CPU seconds, for one thread on a busy machine")
    arguments = parser.parse_args()
    clock = time.process_time if arguments.cpu_time else time.perf_counter
    options = {"do_image_splitting": False} if arguments.no_tiling else {}
    model, processor = loading.load(arguments.model, None, arguments.dtype, torch.device(arguments.device), options)
    generator = Generator(model, processor, DEFAULT_BATCH, options)
    work = questions_by_picture(arguments.graphs)
    total = sum(len(prompts) for _, prompts in work)
    generator.plain([Prompt("Warm up.", 2)], [work[0][0]])

    seconds, same = {"shared": 0.0, "plain": 0.0}, 0
    with progress("Questions", total) as advance:
        for picture, prompts in work:  # the paths take turns, so a busy spell slows both
            replies = {}
            for path in seconds:
                start = clock()
                replies[path] = getattr(generator, path)(prompts, [picture])
                seconds[path] += clock() - start
            same += sum(a == b for a, b in zip(*replies.values(), strict=True))
            advance(len(prompts))
    result = {f"{path}_questions_a_second": round(total / spent, 3) for path, spent in seconds.items()}
    result |= {"times_faster": round(seconds["plain"] / seconds["shared"], 1), "identical_replies": same}
    print(json.dumps(vars(arguments) | {"questions": total} | result, indent=2))


if __name__ == "__main__":
    main()
