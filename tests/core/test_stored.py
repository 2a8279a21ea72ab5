import json

import pytest

from vgcure_dataset import Stored, Wording


@pytest.mark.parametrize("directed", [True, False])
def test_the_network_keeps_the_label_of_each_edge(directed):
    edges = [["A", "R1", "B"], ["A", "R2", "B"], ["B", "", "C"]]
    row = {"graph": json.dumps({"directed": directed, "nodes": ["A", "B", "C"], "edges": edges})}
    network = Stored(row, Wording({})).network
    assert [[source, label, target] for source, target, label in network.edges(data="label")] == edges
    assert network.is_directed() == directed
