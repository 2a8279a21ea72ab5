"""The authors' release: its import, and its reference figures."""

import io
import json
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import yaml
from helpers import ROOT, outside_data, question_rows, read_lines, refusal, saved_results, succeeds, write_lines
from PIL import Image

import vgcure_dataset
from vgcure_dataset.store.dataset import Dataset
from vgcure_dataset.suites.vgcure.release_format import Record

LISTS = ("NQ", "NN", "CR", "RA", "SRN", "NR")


def entries(record):
    return (entry for task in record["task"].values() for entry in (task or {}).values() if entry)


def predicted(release, reply):
    """The scores of prediction files, as the authors' script writes them."""
    for path in release.glob("test_samples/*/*.json"):
        records = read_lines(path)
        for entry in (entry for record in records for entry in entries(record)):
            entry["prediction"] = reply(entry)
        write_lines(Path("predictions", path.parent.name, path.name), records)
    return lambda *options: json.loads(succeeds("score", "predictions", "--json", *options))


def percents(found, metric):
    return [100 * found["configs"][f"{task}_qa"][metric] for task in LISTS]


def test_gold_replies_on_the_whole_release():
    scores = predicted(outside_data("VGCURE_RELEASE"), lambda entry: str(entry.get("answer", entry.get("label"))))
    standard, released = scores("--skip-contradicted"), scores("--protocol", "released")
    assert {entry["primary"] for entry in standard["configs"].values()} == {1}
    assert (released["counts"]["scored"], standard["counts"]["skipped"]) == (204_456, 861)
    assert percents(released, "set_f1") == pytest.approx([39.41, 39.17, 39.76, 39.02, 38.93, 39.33], abs=0.05)


def test_constant_replies_on_the_whole_release():
    def reply(entry):
        return "True" if "claim" in entry else "Yes" if "path" in entry["question"] else "[E1]"

    found = predicted(outside_data("VGCURE_RELEASE"), reply)("--protocol", "released")
    assert percents(found, "set_f1") == pytest.approx([11.59, 8.02, 15.64, 10.01, 8.64, 0], abs=0.05)
    assert percents(found, "hits_at_1") == pytest.approx([48.19, 27.83, 39.83, 30.91, 44.60, 0], abs=0.05)
    configs = found["configs"]
    figures = [configs["CP_qa"]["label_acc"], configs["CN_fc"]["macro_f1"], configs["CN_fc"]["accuracy"]]
    assert [*figures, configs["EN_fc"]["macro_f1"]] == pytest.approx([0.9559, 0.3384, 0.5116, 0.3333], abs=0.0005)


def made_up_record(number):
    def claim(text, label):
        return {"claim": f"{text}\nTrue or False?", "label": label}

    return {
        "id": number,
        "graph_image": f"er_directed_akg_images/{number}.png",
        "task": {
            "node_number_query": {"qa": {"question": "Nodes?\nA number.", "answer": 3}, "fc_sup": {}, "fc_ref": {}},
            "edge_number_query": {"qa": {"question": "Edges?\nA number.", "answer": 2}},
            "nested_relation_query": {
                "qa": {"question": "What links R1 of E1 to E3?\nA list.", "answer": "[R2, R4]"},
                "fc_sup": claim("R2 links R1 of E1 to E3.", "True"),
                "fc_ref": claim(f"R{4 + number} links R1 of E1 to E3.", "False"),
            },
        },
    }


def test_import(small):
    records = [made_up_record(number) for number in range(3)]
    assert [any(sample.contradicted for sample in Record(r).samples) for r in records] == [True, False, False]
    write_lines("release/test_samples/reasoning/er_directed_graphs_test.json", records)
    Path("release/images/er_directed_akg_images").mkdir(parents=True)
    for record in records[:2]:
        Image.new("RGBA", (3000, 1500)).save(Path("release/images", record["graph_image"]))
    assert "1 of 3 pictures are missing" in refusal("import-release", "release")
    for options, size in (([], (1344, 672)), (["--keep-originals"], (3000, 1500))):
        succeeds("import-release", "release", "--skip-missing", "--jobs", 1, *options)
        rows = question_rows("vgcure-release")
        assert {Image.open(io.BytesIO(row["image"]["bytes"])).size for row in rows} == {size}
    ours = next(Dataset.open(small).rows("NR_qa"))
    assert rows[0].keys() == ours.keys()
    assert rows[0]["prompt"] == ours["prompt"].split("\n")[0] + "\nQuestion: Nodes?\nA number."
    assert [row["question"] for row in rows if row["contradicted"]] == ["R4 links R1 of E1 to E3."]
    succeeds("verify", "vgcure-release", "--jobs", 1)
    run = write_lines("run.jsonl", [{"id": row["id"], "response": row["answer"]} for row in rows])
    counts = json.loads(succeeds("score", run, "--dataset", "vgcure-release", "--skip-contradicted", "--json"))[
        "counts"
    ]
    assert (counts["scored"], counts["skipped"]) == (9, 1)


SCRIPT = """
import sys
def main():
    sys.exit("it was run")
    query_dict = {
        "directed": {"qa": "Arrows.\\nAsk: ", "fc": "Arrows.\\n" "Judge: "},
        "undirected": {"qa": "Lines.\\nAsk: ", "fc": "Lines.\\nJudge: "},
    }
main()
"""


def test_the_authors_prompts_are_read_as_data_and_named_in_every_table():
    write_lines("release/test_samples/reasoning/er_directed_graphs_test.json", [made_up_record(1)])
    Path("release/images/er_directed_akg_images").mkdir(parents=True)
    Image.new("RGB", (300, 300)).save("release/images/er_directed_akg_images/1.png")
    Path("release/scripts").mkdir()
    script = Path("release/scripts/eval_benchmark_qwen2vl.py")
    script.write_text(SCRIPT)
    runs = []
    for whose, options in (("theirs", []), ("ours", ["--prompts", "ours"])):
        succeeds("import-release", "release", "--jobs", 1, "--out", whose, *options)
        lines = [{"id": row["id"], "response": row["answer"]} for row in question_rows(whose)]
        runs += [write_lines(f"{whose}.jsonl", lines), "--dataset", whose]
    prompts = {row["prompt"] for row in question_rows("theirs")}
    assert {"Arrows.\nAsk: Nodes?\nA number.\n", "Arrows.\nJudge: R2 links R1 of E1 to E3.\nTrue or False?\n"} < prompts
    assert "**the authors' own**" in Path("theirs/README.md").read_text()
    assert "**ours, not the paper's**" in Path("ours/README.md").read_text()
    tables = succeeds("score", *runs, "--format", "markdown")
    said = "theirs had the authors' rows and prompts; ours had the authors' rows with our prompts"
    assert tables.count(said) == tables.count("### ") > 3
    for text, words in (("query_dict = make()", "as plain data"), ("x = 1", "no value"), ("query_dict = {}", "lacks")):
        script.write_text(text)
        assert words in refusal("import-release", "release")


def test_every_published_model_has_every_task():
    figures = yaml.safe_load((ROOT / "vgcure_dataset/suites/vgcure/published.yaml").read_text())
    assert [len(configs) for configs in figures.values()] == [22] * 14
    assert figures["Llama3.2"]["CN_fc"] == {"macro_f1": 39.00, "accuracy": 50.30}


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
