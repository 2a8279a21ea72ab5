import io
import json
import re
from collections import Counter
from pathlib import Path

import numpy as np
from helpers import (
    outside_data,
    question_rows,
    refusal,
    saved_results,
    succeeds,
    value_counts,
)
from PIL import Image

import vgcure_dataset


def test_vna_has_the_papers_conditions(small):
    assert list(value_counts(small, "vna_degree", "variant").values()) == [8] * 4
    assert list(value_counts(small, "vna_balance", "answer", "variant").values()) == [4] * 4
    assert len(value_counts(small, "vna_balance", "graph")) == 8
    assert value_counts(small, "vna_components", "variant") == {("definition",): 8, ("no_definition",): 8}


def as_their_prompts_ask(row):
    if row["task"] == "balance":
        return f"The triad is {'balanced' if row['answer'] == 'Yes' else 'imbalanced'}, given its like edges."
    gold = json.loads(row["answer"])
    if row["task"] == "components":
        return json.dumps({name: [count] for name, count in gold.items()})
    keys = re.findall(r'"(\w+)":\[', row["prompt"])
    nodes = [int(name) if name.isdigit() else name.upper() for name in gold["nodes"]]
    return f"```json\n{json.dumps(dict(zip(keys, ([gold['max_degree']], nodes), strict=True)))}\n```"


def test_vnas_release(lmms_eval, monkeypatch):
    release = outside_data("VGCURE_VNA_RELEASE")
    assert "--skip-missing" in refusal("import-release", release)
    succeeds("import-release", release, "--skip-missing", "--max-side", 400, "--jobs", 1, "--out", "vgcure")
    rows = question_rows("vgcure")
    assert Counter(row["task"] for row in rows) == {"degree": 80, "balance": 160, "components": 20}
    assert not any(row["prompt"].startswith(("'", "USER")) or row["prompt"].endswith("'") for row in rows)
    assert {vgcure_dataset.score(row, as_their_prompts_ask(row)).value for row in rows} == {1}
    for row in (row for row in rows if row["task"] == "balance"):
        red, _, blue = np.moveaxis(np.asarray(Image.open(io.BytesIO(row["image"]["bytes"])).convert("RGB"), int), 2, 0)
        assert (red > blue + 60).any() == (row["structure"] != "triad_3")
    succeeds("verify", "--jobs", 1)
    monkeypatch.setenv("VGCURE_DATASET", "vgcure")
    lmms_eval("vgcure_baseline", "mode=oracle", "vna_all")
    assert saved_results("run")["vna_all"]["primary,none"] == 1
    succeeds("report", "run")
    page = Path("report.html").read_text()
    assert (
        "GPT-4: friendship/letters (published)" in page
        and "23297.95" in page
        and "760" not in re.sub('src=".*?"', "", page)
    )
    assert "had the authors&#39; rows and prompts" in page and "a run here has 10" in page
