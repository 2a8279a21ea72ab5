"""The VGCure authors' scorer and their published figures."""

import json
from pathlib import Path

import pytest
import yaml
from helpers import ROOT, outside_data, read_lines, succeeds, write_lines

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


@pytest.mark.slow
def test_gold_replies_on_the_whole_release():
    scores = predicted(outside_data("VGCURE_RELEASE"), lambda entry: str(entry.get("answer", entry.get("label"))))
    standard, released = scores("--skip-contradicted"), scores("--protocol", "released")
    assert {entry["primary"] for entry in standard["configs"].values()} == {1}
    assert (released["counts"]["scored"], standard["counts"]["skipped"]) == (204_456, 861)
    assert percents(released, "set_f1") == pytest.approx([39.41, 39.17, 39.76, 39.02, 38.93, 39.33], abs=0.05)


@pytest.mark.slow
def test_constant_replies_on_the_whole_release():
    def reply(entry):
        return "True" if "claim" in entry else "Yes" if "path" in entry["question"] else "[E1]"

    found = predicted(outside_data("VGCURE_RELEASE"), reply)("--protocol", "released")
    assert percents(found, "set_f1") == pytest.approx([11.59, 8.02, 15.64, 10.01, 8.64, 0], abs=0.05)
    assert percents(found, "hits_at_1") == pytest.approx([48.19, 27.83, 39.83, 30.91, 44.60, 0], abs=0.05)
    configs = found["configs"]
    figures = [configs["CP_qa"]["label_acc"], configs["CN_fc"]["macro_f1"], configs["CN_fc"]["accuracy"]]
    assert [*figures, configs["EN_fc"]["macro_f1"]] == pytest.approx([0.9559, 0.3384, 0.5116, 0.3333], abs=0.0005)


def test_every_published_model_has_every_task():
    figures = yaml.safe_load((ROOT / "vgcure_dataset/suites/vgcure/published.yaml").read_text())
    assert [len(configs) for configs in figures.values()] == [22] * 16
    assert figures["Llama3.2"]["CN_fc"] == {"macro_f1": 39.00, "accuracy": 50.30}
