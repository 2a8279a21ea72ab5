import contextlib
import csv
import hashlib
import io
import json
import os
import subprocess
import sys
import threading
from collections import Counter
from http.server import ThreadingHTTPServer
from pathlib import Path
from random import Random
from typing import NamedTuple
from unittest import mock

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import warm
from hypothesis import strategies as st
from PIL import Image

import vgcure_dataset
from vgcure_dataset.cli import main
from vgcure_dataset.core import registry
from vgcure_dataset.core.graph import Graph
from vgcure_dataset.core.support.seeds import digest
from vgcure_dataset.dataset.store.dataset import Dataset

ROOT = Path(__file__).parent.parent
DATA = Path(__file__).parent / "data"


class Result(NamedTuple):
    code: int
    out: str
    err: str


def cli(*arguments):
    """Run the vgcure command in this process."""
    out, err = io.StringIO(), io.StringIO()
    argv = mock.patch.object(sys, "argv", ["vgcure", *map(str, arguments)])
    with argv, contextlib.redirect_stdout(out), contextlib.redirect_stderr(err), pytest.raises(SystemExit) as ended:
        main()
    code = ended.value.code
    if isinstance(code, str):
        return Result(1, out.getvalue(), f"{err.getvalue()}{code}\n")
    return Result(code or 0, out.getvalue(), err.getvalue())


def succeeds(*arguments):
    result = cli(*arguments)
    assert result.code == 0, result.out + result.err
    return result.out


def refusal(*arguments):
    """The one line with which a command fails."""
    result = cli(*arguments)
    assert result.code != 0
    line = result.err.splitlines()[-1]
    assert line.startswith("Error: ")
    return line


def python(*arguments, **variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    return subprocess.run([sys.executable, *map(str, arguments)], env=environment, capture_output=True, text=True)


def warm_python(*arguments, **variables):
    """For a process that would import torch. It starts in a fraction of the time."""
    return python(warm.__file__, *arguments, **variables)


def started_warm(*arguments, **variables):
    """A process to kill. Its ``communicate`` returns once the command that it stands for is gone, with its locks."""
    command = [sys.executable, warm.__file__, *map(str, arguments)]
    return subprocess.Popen(command, env=os.environ | variables, stdout=subprocess.PIPE)


def two_ranks(*arguments):
    """Run Python in two CPU processes under torchrun, on the loopback interface."""
    meeting = ("--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1")
    launcher = ("-m", "torch.distributed.run", "--nproc_per_node", 2, *meeting)
    return warm_python(*launcher, warm.__file__, *arguments, ACCELERATE_USE_CPU=1)


def build(out="vgcure", suites="vgcure", **options):
    usual = {} if "from_graphs" in options else {"structures": "synthetic", "graphs": 1}
    return Dataset.open(vgcure_dataset.build(suites, out, **usual | {"jobs": 1, "progress": False} | options))


def outside_data(variable):
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set, and this data is not ours to ship")
    return Path(os.environ[variable])


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").split("\n") if line]


def write_lines(path, values):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("".join(json.dumps(value) + "\n" for value in values), encoding="utf-8")
    return path


def simulated(rows, quality, seed=0):
    """The replies of a model that is right on about that share of the rows, and otherwise gives no answer."""
    rng = Random(seed)
    return {row["id"]: row["answer"] if rng.random() < quality else "No idea." for row in rows}


def write_run(name, replies):
    return write_lines(f"{name}.jsonl", [{"id": key, "response": text} for key, text in replies.items()])


def scores(replies, dataset):
    path = write_run("run", replies)
    return json.loads(succeeds("score", path, "--dataset", dataset, "--json"))


def table(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


def question_rows(folder, split="test"):
    dataset = Dataset.open(folder).in_split(split)
    return [row for config in dataset.files if config in registry.tasks() for row in dataset.rows(config)]


def value_counts(folder, config, *columns):
    return Counter(tuple(row[column] for column in columns) for row in Dataset.open(folder).rows(config))


def suite_rows(folder, suite):
    dataset = Dataset.open(folder)
    return [row for task in registry.suites()[suite].tasks for row in dataset.rows(task.config)]


def text_digest(rows):
    return digest([(row["id"], row["prompt"], row["answer"]) for row in rows])


def pixel_digest(rows):
    """Of the distinct pictures' pixels, which do not depend on the library that compressed them."""
    pictures = (Image.open(io.BytesIO(png)) for png in dict.fromkeys(row["image"]["bytes"] for row in rows))
    return digest([hashlib.sha256(picture.convert("RGB").tobytes()).hexdigest() for picture in pictures])


def assert_frozen(rows, graphs, texts, pixels):
    """The rows are those of the release, by the digests of their graphs, their texts and their pictures."""
    assert digest(list(dict.fromkeys(row["graph"] for row in rows))) == graphs
    assert text_digest(rows) == texts
    assert pixel_digest(rows) == pixels, "are the libraries those of constraints.txt?"


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file() and path.name != ".vgcure.lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@contextlib.contextmanager
def serving(handler):
    """The address of a server on the loopback interface."""
    handler.log_message = lambda *arguments: None
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@st.composite
def graphs(draw, most_nodes=8, most_edges=14):
    """Simple graphs with few relations, so that every task has something to ask."""
    directed, size = draw(st.booleans()), draw(st.integers(2, most_nodes))
    nodes = [f"E{i + 1}" for i in range(size)]
    pairs = [(a, b) for a in nodes for b in nodes if (a != b if directed else a < b)]
    chosen = draw(st.lists(st.sampled_from(pairs), unique=True, min_size=size - 1, max_size=most_edges))
    return Graph(directed, tuple(nodes), tuple((a, draw(st.sampled_from(["R1", "R2", "R10"])), b) for a, b in chosen))


def saved_results(folder):
    return json.loads(next(Path(folder).rglob("*_results.json")).read_text())["results"]


def replies(result):
    """The replies of an evaluation in this process, by row id."""
    return {line["vgcure"]["id"]: line["filtered_resps"][0] for lines in result["samples"].values() for line in lines}


def plant(config, change, dataset=None):
    """Rewrite a config's file with ``change`` applied to its rows, and return those."""
    dataset = dataset or Dataset.open()
    path = dataset.path(dataset.files[config][0])
    table = pq.read_table(path)
    rows = table.to_pylist()
    change(rows)
    pq.write_table(pa.Table.from_pylist(rows, table.schema), path)
    return rows
