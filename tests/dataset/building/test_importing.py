"""Importing a release, on a made-up one in the VGCure authors' format."""

import io
import json
from pathlib import Path

import pytest
from helpers import question_rows, refusal, succeeds, write_lines
from PIL import Image

from vgcure_dataset.dataset.store.dataset import Dataset
from vgcure_dataset.suites.vgcure.release_format import ReleasedSample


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
    assert [any(sample.contradicted for sample in ReleasedSample(r).samples) for r in records] == [True, False, False]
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


def made_up_clone(data="VGCure"):
    write_lines(f"clone/{data}/test_samples/reasoning/er_directed_graphs_test.json", [made_up_record(1)])
    for folder in (f"{data}/images/er_directed_akg_images", "MCDGraph/images", "scripts"):
        Path("clone", folder).mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (300, 300)).save(f"clone/{data}/images/er_directed_akg_images/1.png")
    Path("clone/scripts/eval_benchmark_qwen2vl.py").write_text(SCRIPT)


@pytest.mark.parametrize(("here", "folder"), [(".", "clone"), (".", "clone/VGCure"), ("clone/VGCure", ".")])
def test_a_clone_of_the_authors_repository_is_imported_with_their_prompts(here, folder, monkeypatch):
    made_up_clone()
    monkeypatch.chdir(here)
    succeeds("import-release", folder, "--jobs", 1)
    assert "Arrows.\nAsk: Nodes?\nA number.\n" in {row["prompt"] for row in question_rows("vgcure-release")}


def test_a_folder_of_several_releases_is_refused():
    made_up_clone()
    made_up_clone("older")
    assert "give the folder that holds" in refusal("import-release", "clone")
