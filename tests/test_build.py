import hashlib
import json
import shutil
from dataclasses import replace
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import datasets
import pytest
from helpers import DATA, build, contents, outside_data, python, question_rows, refusal, serving, succeeds
from PIL import Image

import vgcure_dataset
from vgcure_dataset import registry
from vgcure_dataset.graphs import sources
from vgcure_dataset.seeds import digest
from vgcure_dataset.store.dataset import Dataset


def test_plain_datasets_loads_streams_and_sees_a_rebuild():
    build()
    rows = datasets.load_dataset("vgcure", "NR_fc")["test"]
    streamed = next(iter(datasets.load_dataset("vgcure", "NR_fc", streaming=True)["test"]))
    assert isinstance(rows[0]["image"], Image.Image)
    assert (streamed["id"], streamed["image"].size) == (rows[0]["id"], rows[0]["image"].size)
    build(seed=1)
    assert not set(datasets.load_dataset("vgcure", "NR_fc")["test"]["id"]) & set(rows["id"])


def test_load_honours_the_variable_and_configs_concatenate(small, monkeypatch):
    monkeypatch.setenv("VGCURE_DATASET", str(small))
    parts = [vgcure_dataset.load("EN_qa", split="test"), vgcure_dataset.load("mcdgraph_contrastive", split="train")]
    assert len(datasets.concatenate_datasets(parts)) == 48


def test_there_are_22_configs_with_unique_ids_and_gold_answers_that_score_one(small):
    assert len({file.config for file in Dataset.open(small).suites["vgcure"].files} - {"graphs", "mini"}) == 22
    rows = question_rows(small) + question_rows(small, "train")
    assert len({row["id"] for row in rows}) == len(rows)
    assert {vgcure_dataset.score(row, row["answer"]).value for row in rows} == {1}


def test_the_first_rows_are_a_fair_sample(small):
    first = list(Dataset.open(small).rows("NNu_qa"))[:10]
    assert len({(row["structure"], row["directed"]) for row in first}) == 10


def test_bytes_do_not_depend_on_jobs_or_hash_seed():
    for jobs in (1, 2):
        options = ("--structures", "synthetic", "--graphs", 6, "--jobs", jobs, "--out", jobs)
        done = python("-m", "vgcure_dataset", "build", "vgcure", "mcdgraph", "vna", *options, PYTHONHASHSEED=jobs)
        assert done.returncode == 0, done.stderr
    assert contents("1") == contents("2")


@pytest.mark.parametrize(
    ("suite", "pinned"), [("vgcure", "e6ee9dbbd26769a0"), ("mcdgraph", "8f0cebc384cc826a"), ("vna", "c8edad2fb998829c")]
)
def test_a_released_recipe_keeps_its_ids_prompts_and_answers(small, suite, pinned):
    dataset = Dataset.open(small)
    rows = [row for task in registry.suites()[suite].tasks for row in dataset.rows(task.config)]
    assert digest([(row["id"], row["prompt"], row["answer"]) for row in rows]) == pinned


def test_every_word_of_a_slot_can_be_replaced_and_still_verifies():
    Path("words.yaml").write_text("vgcure:\n  kinds: {directed: one-way, undirected: two-way}\n")
    assert {row["question"] for row in build(wording="words.yaml").rows("DC_fc")} == {
        "This graph is one-way.",
        "This graph is two-way.",
    }
    succeeds("verify", "--jobs", 1)


def test_a_picture_does_not_depend_on_what_else_is_built(small):
    everything = {row["graph_id"]: row for row in Dataset.open(small).rows("graphs")}
    assert all(row == everything[row["graph_id"]] for row in build(structures="sbm", graphs=2).rows("graphs"))


def test_building_one_suite_keeps_the_others(scratch_copy):
    before, after = Dataset.open(scratch_copy), build(seed=5)
    assert after.suites["vna"] == before.suites["vna"]
    assert set(contents("vgcure")) == {"README.md", *(file.path for files in after.files.values() for file in files)}


def test_real_structures_build_and_verify():
    dataset = build(structures="real", graphs=3, sources=outside_data("VGCURE_SOURCES"))
    assert list(dataset.suites["vgcure"].statistics) == ["dblp", "dbpedia", "openflights", "pubchem", "social"]
    assert "OpenFlights".lower() in Path("vgcure/README.md").read_text().lower()
    succeeds("verify", "--jobs", 1)


def test_a_missing_or_altered_source_is_named():
    command = ("build", "--structures", "openflights", "--sources", "mine")
    assert "routes.dat is missing" in refusal(*command)
    Path("mine/openflights").mkdir(parents=True)
    Path("mine/openflights/routes.dat").write_text("other routes")
    assert "does not match its pinned" in refusal(*command)
    assert not Path("vgcure").exists()


def test_downloads_are_checked_and_cached(monkeypatch, tmp_path):
    served = []

    class Source(BaseHTTPRequestHandler):
        def do_GET(self):
            served.append(self.path)
            self.send_response(404 if self.path == "/gone" else 200)
            self.end_headers()
            self.wfile.write(self.path.encode())

    monkeypatch.delenv("VGCURE_SOURCES", raising=False)
    monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / name)
    pinned = replace(sources.registry()[0], sha256=hashlib.sha256(b"/good").hexdigest())
    with serving(Source) as address:

        def fetch(path):
            monkeypatch.setattr(sources, "registry", lambda: [replace(pinned, url=address + path)])
            return sources.fetch([pinned.source])

        for path, words in (("/gone", "Could not download"), ("/altered", "does not match")):
            with pytest.raises(vgcure_dataset.VGCureError, match=f"{words}.*--structures synthetic"):
                fetch(path)
        assert (fetch("/good") / pinned.file).read_bytes() == (fetch("/good") / pinned.file).read_bytes() == b"/good"
    assert served.count("/good") == 1


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("nonsense", "Unknown suite"),
        ("--graphs 0", "from 1 to"),
        ("--graphs 999999999", "from 1 to"),
        ("--structures er,hexagon", "Unknown structure"),
        ("--style neon", "Unknown --style"),
        ("--nodes 9-5", "MIN-MAX"),
        ("--nodes 5-5000", "MIN-MAX"),
        ("--jobs 0", "--jobs"),
        ("vna --style dark", "vgcure suite only"),
        ("--keep-names", "--from"),
        ("--font missing.ttf", "font"),
        ("--wording missing.yaml", "wording file"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(arguments, words):
    assert words in refusal("build", *arguments.split())
    assert not list(Path().iterdir())


def test_wording_can_be_replaced_and_still_verifies():
    Path("words.yaml").write_text("vgcure:\n  forms:\n    SRN:\n      directed:\n        question: List {r1} of {a}.\n")
    rows = build(wording="words.yaml", graphs=2).rows("SRN_qa")
    assert {row["directed"] for row in rows if row["question"].startswith("List ")} == {True}
    succeeds("verify", "--jobs", 1)
    Path("words.yaml").write_text("vgcure:\n  forms:\n    DC:\n      claim: It is {a}.\n")
    assert "{kind}" in refusal("build", "--wording", "words.yaml")


def test_show_lists_configs_and_makes_a_sheet(small):
    assert "NR_fc" in succeeds("show", small)
    succeeds("show", small, "--config", "CP_qa", "--rows", "0-2")
    assert Image.open("sheet.png").width > 1800
    assert "40 rows" in refusal("show", small, "--config", "EN_qa", "--rows", "50")
    assert "vgcure build" in refusal("show")


def test_a_newer_format_is_refused_untouched(scratch_copy):
    card = scratch_copy / "README.md"
    card.write_text(card.read_text().replace("format_version: 2", "format_version: 3"))
    before = contents("vgcure")
    assert "upgrade" in refusal("build", "--structures", "er", "--graphs", 1)
    assert contents("vgcure") == before


@pytest.mark.parametrize("version", [1, 2])
def test_a_folder_and_a_log_of_each_format_version_open_whole(version):
    shutil.unpack_archive(DATA / f"format_{version}.tar.xz")
    succeeds("verify", "--jobs", 1)
    scores = json.loads(succeeds("score", "run", "--json"))
    assert {name: entry["primary"] for name, entry in scores["configs"].items()} == dict.fromkeys(scores["configs"], 1)
    assert scores["counts"]["scored"] == len(question_rows("vgcure"))
    assert len(vgcure_dataset.load("NR_fc", split="test")) == Dataset.open().count("NR_fc")


def test_a_folder_from_before_mini_gets_a_remedy_that_keeps_its_runs():
    shutil.unpack_archive(DATA / "format_1.tar.xz")
    with pytest.raises(vgcure_dataset.VGCureError, match="run `vgcure build` with the same options"):
        vgcure_dataset.load("mini")
    recipe, ids = Dataset.open().suites["vgcure"].recipe, {row["id"] for row in question_rows("vgcure")}
    build(structures=recipe["structures"], graphs=recipe["graphs"], seed=recipe["seed"], nodes=recipe["nodes"])
    assert {row["id"] for row in vgcure_dataset.load("mini", split="test")} <= ids
    assert json.loads(succeeds("score", "run", "--json"))["counts"]["missing"] == 0
