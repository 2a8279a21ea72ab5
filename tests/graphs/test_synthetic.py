import pytest

from vgcure_dataset.core.support.seeds import seeded
from vgcure_dataset.graphs.synthetic import SYNTHETIC


@pytest.mark.parametrize("structure", SYNTHETIC)
def test_the_mean_degree_holds_as_graphs_grow(structure):
    def mean_degree(size):
        shapes = [SYNTHETIC[structure](seeded(i), size) for i in range(150)]
        return sum(2 * len(shape.pairs) for shape in shapes) / sum(shape.size for shape in shapes)

    assert mean_degree(50) == pytest.approx(mean_degree(None), rel=0.1)
