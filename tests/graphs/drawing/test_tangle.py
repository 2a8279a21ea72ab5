import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vgcure_dataset.graphs.drawing import planar
from vgcure_dataset.graphs.drawing.curves import crossings
from vgcure_dataset.graphs.drawing.legibility import faults
from vgcure_dataset.graphs.drawing.tangle import tangled


@pytest.mark.slow
@settings(max_examples=8)
@given(st.integers(0, 2**32))
def test_tangles_are_legible_and_their_crossings_are_counted_exactly(seed):
    geometry = tangled([f"E{n}" for n in range(10)], 14, 30, np.random.default_rng(seed))
    assert faults(geometry) == []
    lines = [planar.as_points(edge.points) for edge in geometry.edges]

    def cross(one, other):
        def sides(a, b):
            return np.diff(((a[:, None] - b[:-1]) * np.diff(b).conj()).imag > 0, axis=0)

        return (sides(one, other) & sides(other, one).T).sum()

    assert crossings(geometry.edges) == sum(cross(a, b) for i, a in enumerate(lines) for b in lines[:i])
