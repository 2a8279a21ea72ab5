from pathlib import Path

import pytest
from helpers import ROOT, build, refusal, succeeds
from PIL import Image

import vgcure_dataset
from vgcure_dataset.dataset.store.dataset import Dataset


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
        ("--option seed=1", "by its flag"),
        ("--names words --option names=letters", "by its flag"),
        ("--option colour=red", "No suite has an option"),
        ("--wording missing.yaml", "wording file"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(arguments, words):
    assert words in refusal("build", *arguments.split())
    assert not list(Path().iterdir())


def test_show_lists_configs_and_makes_a_sheet(small):
    assert "NR_fc" in succeeds("show", small)
    succeeds("show", small, "--config", "CP_qa", "--rows", "0-2")
    assert Image.open("sheet.png").width > 1800
    assert "40 rows" in refusal("show", small, "--config", "EN_qa", "--rows", "50")
    assert "vgcure build" in refusal("show")


def test_the_command_the_package_and_the_card_give_one_version(small):
    assert succeeds("--version") == f"vgcure {vgcure_dataset.__version__}\n"
    assert Dataset.open(small).suites["vna"].versions["vgcure"] == vgcure_dataset.__version__
    assert f"\nversion: {vgcure_dataset.__version__}\n" in (ROOT / "CITATION.cff").read_text()


def test_an_option_at_its_default_is_harmless_beside_a_suite_that_lacks_it():
    succeeds("build", "mcdgraph", "--graphs", 1, "--jobs", 1, "--style", "default", "--structures", "er")
    assert build(suites="mcdgraph", layout="force", reverb=False, keep_names=False).count("mcdgraph_description") == 1
