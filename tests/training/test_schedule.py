from collections import Counter
from dataclasses import replace
from itertools import chain
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vgcure_dataset import VGCureError
from vgcure_dataset.training.presets import PRESETS
from vgcure_dataset.training.schedule import schedule

PAPERS = replace(PRESETS["qwen2-vl"], epochs=1)


def rows_of(sizes, config="NQ_qa"):
    """Graphs with those numbers of rows, each with more edges than the one before."""
    return [
        {"id": f"{config}-{graph}-{row}", "graph_id": f"{config} {graph}", "num_edges": graph}
        for graph, size in enumerate(sizes)
        for row in range(size)
    ]


def steps(rows, settings, processes=1):
    batches, accumulation = schedule(rows, settings, processes)
    count = accumulation * processes
    return [list(chain(*batches[at : at + count])) for at in range(0, len(batches), count)]


@given(
    st.lists(st.integers(1, 40), min_size=1, max_size=30),
    st.sampled_from([1, 2, 8]),
    st.sampled_from([None, 1, 4]),
    st.booleans(),
    st.booleans(),
)
def test_each_step_has_the_global_batch_however_it_is_divided(sizes, processes, batch_size, pack, curriculum):
    rows, settings = rows_of(sizes), replace(PAPERS, epochs=2, pack=pack, curriculum=curriculum)
    found = steps(rows, replace(settings, batch_size=batch_size), processes)
    assert found == steps(rows, settings)
    assert all(len(step) == 64 for step in found[:-1])
    assert Counter(chain(*found)) == dict.fromkeys(range(len(rows)), 2)


def test_a_batch_is_about_one_picture_unless_its_size_is_given():
    def sizes(rows, **changes):
        return set(map(len, schedule(rows, replace(PAPERS, **changes), 1).batches))

    assert sizes(rows_of([32] * 8)) == {32} and sizes(rows_of([1] * 128)) == {1}
    assert sizes(rows_of([32] * 8), pack=False) == {1} and sizes(rows_of([32] * 8), batch_size=4) == {4}
    rows = rows_of([32] * 8)
    assert all(len({rows[place]["graph_id"] for place in batch}) == 1 for batch in schedule(rows, PAPERS, 2).batches)


def test_a_configs_weight_comes_before_its_suites():
    rows = [*rows_of([2] * 200), *rows_of([1] * 200, "DQ_qa"), *rows_of([3] * 9, "twins_lines")]
    rows += rows_of([1] * 5, "ladder_path")
    weighted = replace(PAPERS, weights={"vgcure": 0.5, "DQ_qa": 2, "twins": 0})
    seen = Counter(rows[place]["id"].partition("-")[0] for place in chain(*steps(rows, weighted)))
    assert seen == {"NQ_qa": pytest.approx(200, abs=40), "DQ_qa": 400, "ladder_path": 5}
    with pytest.raises(VGCureError, match="leaves no rows"):
        schedule(rows_of([1]), replace(PAPERS, weights={"vgcure": 0}), 1)


def test_a_curriculum_gets_harder_and_keeps_the_suites_mixed():
    rows = [*rows_of([1] * 400), *rows_of([1] * 40, "ladder_path")]
    order = [rows[place] for place in chain(*steps(rows, replace(PAPERS, curriculum=True)))]
    quarters = [order[at : at + 110] for at in range(0, 440, 110)]
    for config in ("NQ_qa", "ladder_path"):
        edges = [mean(row["num_edges"] for row in part if row["id"].startswith(config)) for part in quarters]
        assert edges == sorted(edges) and edges[-1] > 3 * edges[0]


def test_part_of_an_epoch():
    assert len(list(chain(*steps(rows_of([1] * 100), replace(PAPERS, epochs=1.25))))) == 125
