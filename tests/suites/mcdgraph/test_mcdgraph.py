from helpers import value_counts

from vgcure_dataset.core import registry
from vgcure_dataset.core.graph import Graph
from vgcure_dataset.dataset.store.dataset import Dataset


def test_mcdgraph_is_balanced(small):
    assert list(value_counts(small, "mcdgraph_contrastive", "answer", "variant").values()) == [2] * 4
    assert value_counts(small, "mcdgraph_infilling", "variant") == {("node",): 4, ("relation",): 4}
    for row in Dataset.open(small).rows("mcdgraph_contrastive"):
        a, b = (set(Graph.from_json(row[column]).edges) for column in ("graph", "graph_b"))
        assert 4 <= row["num_nodes"] <= 8
        assert max(len(a - b), len(b - a)) == (row["answer"] == "No")
    for task in ("infilling", "contrastive", "description"):
        assert len({registry.wording()[key] for key in registry.wording().keys(f"mcdgraph.{task}.instructions")}) == 10
