import re
from collections import Counter, defaultdict
from pathlib import Path

import pytest
from conftest import built_once
from helpers import assert_frozen, build, question_rows, succeeds, write_run

from vgcure_dataset import score
from vgcure_dataset.answers.layout_baselines import nearest, replying
from vgcure_dataset.core import Stored, registry

pytestmark = pytest.mark.slow
STEPS = [f"step_{number}" for number in range(1, 10)]

GUESSES = {  # each is told the node's degree
    "nearest": nearest,
    "farthest": lambda offsets, lines: sorted(offsets, key=lambda name: -abs(offsets[name]))[: len(lines)],
    "leftmost": lambda offsets, lines: sorted(offsets, key=lambda name: offsets[name].real)[: len(lines)],
    "lowest": lambda offsets, lines: sorted(offsets, key=lambda name: -offsets[name].imag)[: len(lines)],
    "most level": lambda offsets, lines: sorted(offsets, key=lambda name: abs(offsets[name].imag))[: len(lines)],
    "first names": lambda offsets, lines: sorted(offsets)[: len(lines)],
}


@pytest.fixture(scope="module")
def primer(tmp_path_factory):
    return built_once(tmp_path_factory, "primer", {"suites": "primer"})


def test_the_test_split_is_frozen_with_fifty_pictures_a_step(primer):
    rows = question_rows(primer)
    assert Counter({row["graph_id"]: row["variant"] for row in rows}.values()) == dict.fromkeys(STEPS, 50)
    assert_frozen(rows, "d7168a0b5ae5ce25", "a85df1b784236d4e", "e0e3c32ff36bd8ea")


@pytest.mark.parametrize("guess", GUESSES)
def test_no_guess_from_positions_gets_over_35_percent_on_a_step(primer, guess):
    reply, right = replying(GUESSES[guess]), defaultdict(list)
    for row in question_rows(primer):
        right[row["variant"]].append(score(row, reply(Stored(row, registry.wording()))).value == 1)
    shares = {step: sum(own) / len(own) for step, own in right.items()}
    assert list(shares) == STEPS and max(shares.values()) <= 0.35, shares


def test_every_split_verifies_and_no_graph_is_in_two():
    for split in (None, "train", "validation"):
        build(suites="primer", structures=None, graphs=2, split=split)
    assert "0 illegible" in succeeds("verify", "--jobs", 1)
    graphs = [{row["graph"] for row in question_rows("vgcure", split)} for split in ("test", "train", "validation")]
    assert len(set.union(*graphs)) == sum(map(len, graphs)) == 3 * 18


def test_a_run_is_scored_by_step(primer):
    rows = question_rows(primer)
    run = write_run("run", {row["id"]: row["answer"] if row["variant"] <= "step_3" else "[]" for row in rows})
    succeeds("report", run, "--dataset", primer, "--out", "report.html")
    page = Path("report.html").read_text()
    assert "at least half of the time on 3 of 9 steps" in page and "Nearest nodes" in page
    table = succeeds("score", run, "--dataset", primer, "--tables", "primer", "--format", "markdown")
    line = next(line for line in table.splitlines() if line.startswith("| run"))
    assert re.findall(r"([\d.]+) \[", line) == ["50.00", *["100.00"] * 3, *["0.00"] * 6]
