"""Time a whole build beside Graphviz's own renderer drawing the same graphs, on the same cores.

The baseline only draws: neato lays out and renders each PNG in process, at about the size of the
authors' pictures, and nothing is asked, checked or written.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pygraphviz

from vgcure_dataset.graphs.graph import Graph
from vgcure_dataset.progress import progress
from vgcure_dataset.store.dataset import Dataset
from vgcure_dataset.workers import Workers

BATCH = 25


def neato_png_bytes(graphs: list[str]) -> int:
    total = 0
    for graph in map(Graph.from_json, graphs):
        drawing = pygraphviz.AGraph(directed=graph.directed, strict=False, dpi="300")
        drawing.add_nodes_from(graph.nodes)
        for a, relation, b in graph.edges:
            drawing.add_edge(a, b, label=relation, len="2.2")
        total += len(drawing.draw(format="png", prog="neato"))
        drawing.close()
    return total


def timed_build(options: list[str]) -> tuple[float, float]:
    """The seconds that the command takes, start-up included, and the peak MB of its largest process."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "vgcure_dataset", "build", *options], stdout=sys.stderr)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The build failed; see its message above.")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `vgcure build`.")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--no-baseline", action="store_true", help="measure the build alone")
    arguments, options = parser.parse_known_args()
    workers = Workers(arguments.jobs)
    with tempfile.TemporaryDirectory() as scratch:
        seconds, peak = timed_build([*options, "--out", str(Path(scratch, "vgcure")), "--jobs", str(workers.jobs)])
        dataset = Dataset.open(Path(scratch, "vgcure"))
        graphs = [row["graph"] or "" for row in dataset.rows("graphs", ["graph"])]
    structures = dataset.suites["vgcure"].statistics.values()
    result = {
        "graphs": len(graphs),
        "jobs": workers.jobs,
        "build_seconds": seconds,
        "peak_mb": peak,
        "mean_kb": sum(s["mean_bytes"] * s["pictures"] for s in structures) / len(graphs) / 1e3,
        "mean_megapixels": sum(s["mean_pixels"] * s["pictures"] for s in structures) / len(graphs) / 1e6,
    }
    if not arguments.no_baseline:
        batches = [graphs[at : at + BATCH] for at in range(0, len(graphs), BATCH)]
        start, size = time.perf_counter(), 0
        with workers, progress("Graphviz", len(batches)) as advance:
            for batch_size in workers.map(neato_png_bytes, batches):
                size += batch_size
                advance(1)
        baseline = time.perf_counter() - start
        result |= {"graphviz_seconds": baseline, "graphviz_mean_kb": size / len(graphs) / 1e3}
        result["times_faster"] = baseline / seconds
    print(json.dumps({name: round(value, 2) for name, value in result.items()}, indent=2))


if __name__ == "__main__":
    main()
