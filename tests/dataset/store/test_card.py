"""The card as the Hub's front page."""

import json
import re
from pathlib import Path

import pytest
from helpers import build, contents, outside_data, table

import vgcure_dataset
from vgcure_dataset.dataset.store.hub import files_to_push


def pictures():
    return [path for path in contents("vgcure") if not path.endswith((".parquet", ".md"))]


def test_the_card_shows_its_example_rows_picture_which_is_pushed_and_replaced_with_it():
    for seed in (0, 1, 1):
        dataset = build(structures="er", seed=seed)
        card = Path("vgcure/README.md").read_text()
        (picture,) = pictures()
        row = next(dataset.rows(next(iter(dataset.files))))
        assert f'<img src="{picture}"' in card and json.dumps(row["id"]) in card
        assert files_to_push(dataset, "me/graphs")[picture].read_bytes() == row["image"]["bytes"]


def test_a_users_graph_is_never_the_example_picture():
    Path("graph.csv").write_text(table([("source", "relation", "target"), ("a", "r", "b"), ("b", "r", "c")]))
    build(from_graphs="graph.csv", directed=False)
    assert pictures() == [] and "<img" not in Path("vgcure/README.md").read_text()
    dataset = build(suites="vna")
    (picture,) = pictures()
    first = next(dataset.rows(dataset.suites["vna"].files[0].config))
    assert contents("vgcure")[picture] == first["image"]["bytes"]


@pytest.mark.slow
def test_other_peoples_photographs_are_not_copied():
    vgcure_dataset.build("sketches", graphs=1, jobs=1, sources=outside_data("VGCURE_SOURCES"), progress=False)
    assert pictures() == []


def test_the_card_says_how_to_install_and_has_bibtex_for_what_was_built(small):
    card = Path(small, "README.md").read_text()
    bibtex = re.search(r"```bibtex\n(.*?)```", card, re.DOTALL)[1]
    assert re.findall(r"^@\w+{(\w+),", bibtex, re.MULTILINE) == ["vgcure", "zhu2025benchmarking", "williams_vna"]
    assert bibtex.count("{") == bibtex.count("}") and f"Version {vgcure_dataset.__version__}" in bibtex
    assert 'pip install "PATH/TO/CLONE[api]"' in card
