"""Time the commands that users wait for.

    python build_scripts/benchmark_waits.py                 # every wait
    python build_scripts/benchmark_waits.py score report

Times are CPU seconds of the whole command, start-up and workers included. The dataset and the simulated runs are kept
in --work for the next time.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pygraphviz
from tabulate import tabulate

from vgcure_dataset.core import registry
from vgcure_dataset.core.graph import Graph
from vgcure_dataset.core.support.files import written_whole
from vgcure_dataset.core.support.seeds import seeded
from vgcure_dataset.dataset.store.dataset import Dataset

ROOT = Path(__file__).parent.parent
REQUESTS = 32
INSPECT_REQUESTS = 5000
GRAPHVIZ_STRIDE = 11  # it would take half an hour to draw every graph

# The least that lmms-eval can be asked to do: one question in text, from a file, through its own API backend.
_BARE_TASK = """\
task: bare
dataset_path: json
dataset_kwargs: {{data_files: {{test: {rows}}}}}
test_split: test
output_type: generate_until
doc_to_visual: !function bare.no_picture
doc_to_text: question
doc_to_target: answer
metric_list: [{{metric: exact_match, aggregation: mean, higher_is_better: true}}]
"""
_BARE_INSPECT = """\
import base64, glob, sys
import pyarrow.parquet as pq
from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageUser, ContentImage, ContentText, get_model
from inspect_ai.scorer import exact

dataset, each, address, logs, *configs = sys.argv[1:]
samples = []
for config in configs:
    file = pq.ParquetFile(min(glob.glob(f"{dataset}/data/{config}/*")))
    for row in next(file.iter_batches(int(each), columns=["image", "prompt", "answer"])).to_pylist():
        picture = ContentImage(image="data:image/png;base64," + base64.b64encode(row["image"]["bytes"]).decode())
        message = ChatMessageUser(content=[picture, ContentText(text=row["prompt"])])
        samples.append(Sample([message], target=row["answer"]))
model = get_model("openai-api/server/m", base_url=address, api_key="none")
eval(Task(samples, scorer=exact()), model, log_dir=logs, log_images=False, display="none", max_connections=16)
"""


class Cost(NamedTuple):
    cpu_seconds: float
    peak_mb: float | None  # of the largest process


class Wait(NamedTuple):
    name: str
    cost: Cost


def cost_of(module: str, arguments: Sequence[object], **variables: object) -> Cost:
    """Run ``python -m module``."""
    command = [sys.executable, "-P", "-m", module, *map(str, arguments)]
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    print(" ".join(command[3:])[:150], file=sys.stderr, flush=True)
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            sys.exit(f"{log.read()[-2000:]}\nThat command failed.")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


@dataclass(frozen=True)
class Bench:
    """What the commands are timed on."""

    work: Path

    def dataset(self, *suites: str) -> Path:
        folder = self.work / "vgcure"
        for suite in suites:
            if not (folder / "README.md").is_file() or suite not in Dataset.open(folder).suites:
                cost_of("vgcure_dataset", ["build", suite, "--out", folder])
        return folder

    def simulated_run(self, name: str, accuracy: float, configs: Sequence[str]) -> Path:
        """A file of replies. A wrong one is the gold answer of another row of the same task."""
        path, rng = self.work / f"{name}.jsonl", seeded(name)
        if not path.is_file():
            dataset = Dataset.open(self.dataset())
            answers: dict[tuple[str, str], dict[str, str]] = {}
            for config in configs:
                for row in dataset.rows(config, ["id", "task", "format", "answer"]):
                    answers.setdefault((row["task"], row["format"]), {})[row["id"]] = row["answer"]
            with written_whole(path) as draft, draft.open("w", encoding="utf-8") as file:
                for golds in answers.values():
                    others = list(golds.values())
                    for row_id, gold in golds.items():
                        reply = gold if rng.random() < accuracy else rng.choice(others)
                        print(json.dumps({"id": row_id, "response": reply}), file=file)
        return path


def timed(name: str, *arguments: object) -> Wait:
    return Wait(name, cost_of("vgcure_dataset", arguments))


def _configs(*suites: str) -> list[str]:
    return [config for config, task in registry.tasks().items() if task.suite in suites]


def _graphviz_drawing(dataset: Dataset) -> Cost:
    """What neato takes only to draw the graphs, at about the size of the authors' pictures. A sample is drawn."""
    graphs = [Graph.from_json(row["graph"] or "") for row in dataset.rows("graphs", ["graph"])]
    sample, start = graphs[::GRAPHVIZ_STRIDE], time.process_time()
    for graph in sample:
        drawing = pygraphviz.AGraph(directed=graph.directed, strict=False, dpi="300")
        drawing.add_nodes_from(graph.nodes)
        for a, relation, b in graph.edges:
            drawing.add_edge(a, b, label=relation, len="2.2")
        drawing.draw(format="png", prog="neato")
        drawing.close()
    return Cost((time.process_time() - start) * len(graphs) / len(sample), peak_mb=None)


def build(bench: Bench) -> Iterator[Wait]:
    """The build stays, as the dataset of the other waits."""
    yield timed("build", "build", "--out", bench.dataset())
    yield Wait("Graphviz, only drawing the same graphs", _graphviz_drawing(Dataset.open(bench.dataset())))


def ladder(bench: Bench) -> Iterator[Wait]:
    with tempfile.TemporaryDirectory() as scratch:
        yield timed("build ladder, 5 pictures a rung", "build", "ladder", "--graphs", 5, "--out", scratch)


def report(bench: Bench) -> Iterator[Wait]:
    dataset, configs = bench.dataset("vgcure", "ladder", "twins"), ["mini", *_configs("ladder", "twins")]
    runs = [bench.simulated_run(f"model-{percent}", percent / 100, configs) for percent in (30, 50, 70, 90)]
    yield timed("report, four runs", "report", *runs, "--dataset", dataset, "--out", bench.work / "report.html")


def score(bench: Bench) -> Iterator[Wait]:
    dataset = bench.dataset("vgcure")
    runs = [bench.simulated_run(f"full-{percent}", percent / 100, _configs("vgcure")) for percent in range(50, 100, 5)]
    yield timed("score, one full run", "score", runs[4], "--dataset", dataset)
    yield timed("score, ten full runs", "score", *runs, "--dataset", dataset)


def harness(bench: Bench) -> Iterator[Wait]:
    """Each command is run twice, and timed when the caches of lmms-eval and datasets are warm."""
    sys.path.insert(0, str(ROOT / "tests"))
    from api_stand_in import api, completion

    dataset, bare = bench.dataset("ladder"), bench.work / "bare"
    bare.mkdir(exist_ok=True)
    (bare / "rows.json").write_text(json.dumps({"question": "1?", "answer": "1"}))
    (bare / "bare.yaml").write_text(_BARE_TASK.format(rows=json.dumps(str(bare / "rows.json"))))
    (bare / "bare.py").write_text("def no_picture(row):\n    return []\n")

    def warm(arguments: Sequence[object]) -> Cost:
        arguments = [*arguments, "--log_samples", "--output_path", bench.work / "logs"]
        return [cost_of("lmms_eval", arguments, VGCURE_DATASET=dataset) for _ in range(2)][-1]

    with api(lambda request: completion("1")) as address:
        ours = ["--tasks", "ladder_neighbors", "--limit", REQUESTS, "--model", "vgcure_api"]
        ours += ["--model_args", f"model=m,base_url={address},journal=off"]
        stock = ["--tasks", "bare", "--include_path", bare, "--model", "openai"]
        stock += ["--model_args", f"model_version=m,base_url={address},api_key=none"]
        for name, arguments in ((f"lmms-eval, {REQUESTS} requests", ours), ("lmms-eval, start-up alone", stock)):
            yield Wait(name, warm(arguments))


def inspect(bench: Bench) -> Iterator[Wait]:
    """``vgcure eval``, from its plan to its report, and the least that Inspect can do with the same pictures."""
    sys.path.insert(0, str(ROOT / "tests"))
    from api_stand_in import api, completion

    dataset, configs = bench.dataset("vgcure"), _configs("vgcure")
    each = -(-INSPECT_REQUESTS // len(configs))
    with api(lambda request: completion("1")) as address, tempfile.TemporaryDirectory() as scratch:
        ours = ["eval", "m", "--base-url", address, "--dataset", dataset, "--tasks", "vgcure_all", "--limit", each]
        yield timed(f"eval, {each * len(configs):,} requests", *ours, "--out", Path(scratch, "run"))
        Path(scratch, "bare.py").write_text(_BARE_INSPECT)
        arguments = [dataset, each, address, scratch, *configs]
        yield Wait("a bare Inspect task", cost_of("bare", arguments, PYTHONPATH=scratch))


WAITS: dict[str, Callable[[Bench], Iterator[Wait]]] = {
    wait.__name__: wait for wait in (build, ladder, report, score, harness, inspect)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("waits", nargs="*", metavar="WAIT", help=f"any of {', '.join(WAITS)} (default: all)")
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "benchmark")
    arguments = parser.parse_args()
    if unknown := set(arguments.waits) - set(WAITS):
        parser.error(f"unknown wait {unknown.pop()!r}; choose from {', '.join(WAITS)}")
    bench = Bench(arguments.work.resolve())
    bench.work.mkdir(parents=True, exist_ok=True)
    rows = [[name, *cost] for wait in arguments.waits or WAITS for name, cost in WAITS[wait](bench)]
    print(tabulate(rows, ["Wait", "CPU seconds", "Peak MB"], floatfmt=("", ".1f", ".0f")))


if __name__ == "__main__":
    main()
