"""Measure the backends: `short` and `long` replies through vgcure_hf's two paths, or an `api` server's prefix cache."""

import argparse
import io
import json
import os
import runpy
import sys
import tempfile
import threading
import time
from collections import OrderedDict, defaultdict
from operator import eq
from pathlib import Path
from typing import Any

import torch
from PIL import Image

import vgcure_dataset
from vgcure_dataset.core.support.progress import progress
from vgcure_dataset.dataset.store.dataset import Dataset
from vgcure_dataset.evaluation.local.generation import Generator, Prompt
from vgcure_dataset.evaluation.local.model import DEFAULT_BATCH, LocalModel

TESTS = Path(__file__).parent.parent / "tests"
SHORT, LONG = 32, 512  # new tokens
CACHED_PICTURES = IN_FLIGHT = 8

Figures = dict[str, object]


def questions_by_picture(graphs: int) -> list[tuple[Image.Image, list[str]]]:
    dataset, texts = Dataset.open(), defaultdict(list)
    for config in (name for name in dataset.files if name.endswith(("_qa", "_fc"))):
        for row in dataset.rows(config, ["image", "prompt"]):
            texts[row["image"]["bytes"]].append(row["prompt"])
    pictures = [row["image"]["bytes"] for row in dataset.rows("graphs", ["image"])][:graphs]
    return [(Image.open(io.BytesIO(png)).convert("RGB"), sorted(texts[png])) for png in pictures]


def short_replies(arguments: argparse.Namespace) -> Figures:
    """The shared-prefix path beside one ``generate`` call a question."""
    options: dict[str, Any] = {"do_image_splitting": False} if arguments.no_tiling else {}
    loaded = LocalModel(arguments.model, dtype=arguments.dtype, device=arguments.device, **options).generator
    model, processor = loaded.model, loaded.processor
    generator, work = Generator(model, processor, DEFAULT_BATCH, options), questions_by_picture(arguments.graphs)
    clock = time.process_time if arguments.cpu_time else time.perf_counter
    start_up = time.process_time()  # imports and weights
    generator.plain([Prompt("Warm up.", 2)], [])
    seconds, asked, same = {"shared": 0.0, "plain": 0.0}, {"shared": 0, "plain": 0}, 0
    with progress("Pictures", len(work)) as advance:
        for picture, texts in work:  # the paths take turns, so that a slow spell slows both
            replies = {}
            for path, own in (("shared", texts), ("plain", texts[:: arguments.plain_stride])):
                start = clock()
                replies[path] = getattr(generator, path)([Prompt(text, SHORT) for text in own], [picture])
                seconds[path] += clock() - start
                asked[path] += len(own)
            same += sum(map(eq, replies["shared"][:: arguments.plain_stride], replies["plain"]))
            advance(1)
    whole = {path: spent * asked["shared"] / asked[path] for path, spent in seconds.items()}
    return {f"{path}_questions_a_second": round(asked["shared"] / spent, 3) for path, spent in whole.items()} | {
        "times_faster": round(whole["plain"] / whole["shared"], 1),
        "times_faster_with_start_up": round((start_up + whole["plain"]) / (start_up + whole["shared"]), 1),
        "identical": f"{same} of {asked['plain']}",
    }


def long_replies(arguments: argparse.Namespace) -> Figures:
    """The shared-prefix path beside a padded batch, which runs until its longest reply ends, on a tiny model."""
    model, processor = runpy.run_path(str(TESTS / "tiny_models.py"))["tiny"](arguments.architecture)
    generator, cache_bytes = Generator(model, processor, DEFAULT_BATCH), []
    generator.chat.ends = [-1]  # so that each reply takes its budget

    def measure_cache(module: Any, inputs: Any, output: Any) -> None:
        states = [getattr(layer, kind, None) for layer in output.cache.layers for kind in ("keys", "values")]
        cache_bytes.append(sum(state.nbytes for state in states if state is not None))

    model.register_forward_hook(measure_cache)
    figures: Figures = {}
    for path in ("shared", "padded"):
        cache_bytes.clear()
        work, start = questions_by_picture(arguments.graphs), time.perf_counter()
        for picture, texts in work:
            if path == "shared":
                lengths = [LONG * (number + 1) // len(texts) for number in range(len(texts))]
                generator.shared(list(map(Prompt, texts, lengths)), [picture])
            else:
                generator.plain([Prompt(text, LONG) for text in texts], [picture], together=True)
        figures[path] = {"seconds": round(time.perf_counter() - start, 2), "most_cache_mb": max(cache_bytes) / 1e6}
    return figures


def prefix_cache(arguments: argparse.Namespace) -> Figures:
    """The share of requests whose picture a loopback server has among its last few."""
    sys.path.insert(0, str(TESTS))
    from api_stand_in import api, completion, pngs_of
    from lmms_eval import evaluator

    cached: OrderedDict[bytes, None] = OrderedDict()
    hits: list[bool] = []
    lock = threading.Lock()

    def respond(request: Any) -> Any:
        (png,) = pngs_of(request)
        hits.append(is_hit := png in cached)
        time.sleep(0.005 if is_hit else 0.05)
        with lock:
            cached[png] = None
            cached.move_to_end(png)
            if len(cached) > CACHED_PICTURES:
                cached.popitem(last=False)
        return completion("1")

    figures: Figures = {}
    for backend, own in (("vgcure_api", "model=m,journal=off"), ("openai", "model_version=m,api_key=none")):
        cached.clear()
        hits.clear()
        with api(respond) as address:
            model_args = f"{own},base_url={address},num_concurrent={IN_FLIGHT}"
            evaluator.simple_evaluate(model=backend, model_args=model_args, tasks=["vgcure_all"], log_samples=False)
        figures[backend] = {"requests": len(hits), "hit": round(sum(hits) / len(hits), 3)}
    return figures


MEASURES = {"short": short_replies, "long": long_replies, "api": prefix_cache}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", nargs="?", choices=MEASURES, default="short")
    parser.add_argument("--model", default="HuggingFaceTB/SmolVLM-256M-Instruct", help="for short")
    parser.add_argument("--architecture", default="qwen2_5_vl", help="for long")
    parser.add_argument("--graphs", type=int, default=3, help="api takes 40 or more")
    parser.add_argument("--dtype", default="float32")
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--no-tiling", action="store_true", help="SmolVLM's do_image_splitting=False")
    parser.add_argument("--plain-stride", type=int, default=1, help="the slow path takes one in so many questions")
    parser.add_argument("--cpu-time", action="store_true", help="count CPU seconds, for one thread")
    arguments = parser.parse_args()
    graphs = max(arguments.graphs, 40) if arguments.measure == "api" else arguments.graphs
    with tempfile.TemporaryDirectory() as folder:
        vgcure_dataset.build(out=folder, graphs=-(-graphs // 10), structures="synthetic", jobs=1, progress=False)
        os.environ["VGCURE_DATASET"] = folder
        print(json.dumps(MEASURES[arguments.measure](arguments), indent=2))


if __name__ == "__main__":
    main()
