"""The VGCure authors' scorer and their published figures."""

import re
from pathlib import Path

import pytest
import yaml
from helpers import ROOT, outside_data, question_rows, read_lines, simulated, succeeds, write_lines

from vgcure_dataset import results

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
    return lambda **options: results("predictions", **options).summary().set_index(["task", "metric"])


def percents(found, metric):
    return [100 * found.value[f"{task}_qa", metric] for task in LISTS]


@pytest.mark.slow
def test_gold_replies_on_the_whole_release():
    scores = predicted(outside_data("VGCURE_RELEASE"), lambda entry: str(entry.get("answer", entry.get("label"))))
    standard, released = scores(skip_contradicted=True), scores(protocol="released")
    assert set(standard.value) == {1}
    assert (released.n["vgcure_all", "primary"], standard.n["vgcure_all", "primary"]) == (204_456, 204_456 - 861)
    assert percents(released, "set_f1") == pytest.approx([39.41, 39.17, 39.76, 39.02, 38.93, 39.33], abs=0.05)


@pytest.mark.slow
def test_constant_replies_on_the_whole_release():
    def reply(entry):
        return "True" if "claim" in entry else "Yes" if "path" in entry["question"] else "[E1]"

    found = predicted(outside_data("VGCURE_RELEASE"), reply)(protocol="released")
    assert percents(found, "set_f1") == pytest.approx([11.59, 8.02, 15.64, 10.01, 8.64, 0], abs=0.05)
    assert percents(found, "hits_at_1") == pytest.approx([48.19, 27.83, 39.83, 30.91, 44.60, 0], abs=0.05)
    others = [("CP_qa", "label_acc"), ("CN_fc", "macro_f1"), ("CN_fc", "accuracy"), ("EN_fc", "macro_f1")]
    assert list(found.value[others]) == pytest.approx([0.9559, 0.3384, 0.5116, 0.3333], abs=0.0005)


def test_every_published_model_has_every_task():
    figures = yaml.safe_load((ROOT / "vgcure_dataset/suites/vgcure/published.yaml").read_text())
    assert [len(configs) for configs in figures.values()] == [22] * 16
    assert figures["Llama3.2"]["CN_fc"] == {"macro_f1": 39.00, "accuracy": 50.30}


@pytest.mark.slow
def test_the_published_rows_stand_beside_the_authors_rows_in_every_format():
    succeeds("import-release", outside_data("VGCURE_RELEASE"), "--skip-missing", "--max-side", 224, "--jobs", 1)
    rows = [row for row in question_rows("vgcure-release") if row["task"] == "EN"]
    scored = results({"before": simulated(rows, 0.3), "after": simulated(rows, 0.9)}, "vgcure-release")
    for form in ("latex", "markdown", "csv"):
        assert re.search(r"InternVL2 \+ MCDGraph \(published\).*40\.45", scored.text(form, tables="vgcure-questions"))
    assert r"25.92$\uparrow$" in scored.text("latex", tables="vgcure-before-after")
