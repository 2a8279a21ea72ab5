from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vgcure_dataset.answers.types.sets import best_fixed_set, set_f1


@given(st.lists(st.sets(st.sampled_from("abcde"), min_size=1), min_size=1, max_size=8))
def test_no_fixed_set_beats_the_best_one(golds):
    def total(names):
        return sum(set_f1(names, gold) for gold in golds)

    every = (names for size in range(1, 6) for names in combinations("abcde", size))
    assert total(best_fixed_set(golds)) == pytest.approx(max(map(total, every)))
