"""Intervals and p-values, against scipy's where a textbook case has one, and by simulation."""

import runpy

import numpy as np
import pytest
from helpers import ROOT, python
from scipy import stats

from vgcure_dataset import ACCURACY, Metric
from vgcure_dataset.core.estimate import graph_keys, jackknife, mean_of
from vgcure_dataset.core.metric import mean_error
from vgcure_dataset.suites.ladder.tasks import LEVEL

MAE = mean_error("mae", "MAE", "error", 1)


def measured(scores, metric=ACCURACY, prefix="g"):
    """One row on each graph."""
    keys = graph_keys(f"{prefix}{i}" for i in range(len(scores)))
    return jackknife(metric, np.column_stack([scores, np.ones(len(scores))]), keys)


def level(rungs):
    """From each rung's scores, one a picture."""
    terms = [np.kron(np.eye(8)[rung], (score, 1)) for rung, scores in enumerate(rungs) for score in scores]
    return jackknife(LEVEL, np.array(terms), np.arange(len(terms)))


@pytest.mark.parametrize(("right", "graphs"), [(0, 2), (1, 2), (0, 30), (1, 30), (12, 30), (30, 30), (249, 250)])
def test_right_or_wrong_graphs_get_the_exact_binomial_interval(right, graphs):
    found = measured([1] * right + [0] * (graphs - right))
    assert found.interval == pytest.approx(tuple(stats.binomtest(right, graphs).proportion_ci()))
    assert (found.graphs, found.top, found.why_no_interval, found.p_value) == (graphs, 1, None, None)


def test_the_variance_of_a_mean_is_the_usual_one():
    scores = np.random.default_rng(0).random(40)
    assert np.linalg.norm(measured(scores).influences) == pytest.approx(stats.sem(scores))


def test_a_mean_of_one_estimate_has_its_interval():
    perfect = level([[1] * 25] * 8)
    assert perfect.interval == pytest.approx((8 * 0.025 ** (1 / 200), 8))
    for one in (perfect, level([[1, 0.5, 0]] * 8), measured([1, 0.5, 0.5]), measured([0, 2, 7], MAE)):
        assert (mean_of([one]).interval, mean_of([one]).top) == (one.interval, one.top)


def test_a_level_is_uncertain_even_if_no_rung_varies():
    low, high = level([[1] * 25] * 3 + [[0] * 25] * 5).interval
    assert 2.8 < low < 2.9 and 3.1 < high < 3.2


def test_a_small_task_limits_the_mean_that_it_is_in():
    assert mean_of([measured([1] * 3, prefix="a"), measured([1] * 300, prefix="b")]).interval[0] < 0.65


def test_a_run_that_is_too_small_says_why():
    one_picture = level([[1, 1]] * 7 + [[0]])
    for small in (measured([1]), one_picture, mean_of([measured([1]), measured([0, 1] * 9)])):
        assert small.interval is None and "at least 2 graphs" in small.why_no_interval
    assert (one_picture.value, (one_picture - one_picture).p_value) == (7, None)
    gap = measured([1] * 5) - measured([0] * 5)
    assert (gap.value, gap.interval, gap.p_value) == (1, None, None) and "at least 6 graphs" in gap.why_no_interval
    assert mean_of([measured([1] * 5) - measured([0] * 50, prefix="other")]).interval is None
    assert level([[1, 1]] * 7) is None


def test_runs_that_agree_on_every_graph_may_still_differ():
    gap = measured([1] * 50) - measured([1] * 50)
    assert gap.interval == pytest.approx((-0.057, 0.057), abs=0.001) and gap.p_value == 1


def test_winning_six_graphs_of_six_is_only_as_strong_as_the_sign_test():
    gap = measured([1] * 6) - measured([0] * 6)
    assert gap.p_value == stats.binomtest(6, 6).pvalue
    assert 0 < gap.interval[0] < gap.interval[1] == 1


def test_a_difference_is_paired_on_shared_graphs_and_unpaired_on_others():
    rng = np.random.default_rng(1)
    before = rng.uniform(0.1, 0.8, 400)
    after = before + rng.normal(0.01, 0.05, 400)
    paired, unpaired = (measured(after, prefix=prefix) - measured(before) for prefix in "gh")
    assert paired.p_value == pytest.approx(stats.ttest_rel(after, before).pvalue, rel=0.5)
    assert unpaired.p_value == pytest.approx(stats.ttest_ind(after, before, equal_var=False).pvalue, rel=0.01)
    assert paired.p_value < 0.05 < unpaired.p_value


def test_the_p_value_agrees_with_the_interval():
    rng = np.random.default_rng(2)
    for graphs in rng.integers(6, 40, 200):
        gap = measured(rng.random(graphs) < 0.8) - measured(rng.random(graphs) < 0.4)
        assert (gap.p_value < 0.05) == (not gap.interval[0] <= 0 <= gap.interval[1])


def test_a_small_perfect_run_is_not_told_from_a_large_good_one():
    assert (measured([1] * 6, prefix="h") - measured([1, 1, 1, 0] * 50)).p_value > 0.05


def test_an_error_has_a_skewed_interval_above_zero():
    found = measured([0] * 18 + [1, 9], MAE)
    low, high = found.interval
    assert found.top is None and 0 < low < found.value < high and high - found.value > found.value - low
    assert "same value" in measured([0] * 20, MAE).why_no_interval


def test_a_metric_that_can_be_negative_has_students_interval():
    errors = [-3, -1, 0, 0, 1, 2, -2]
    bias = measured(errors, Metric("bias", "Bias", MAE.terms, fraction=False))
    assert bias.interval == pytest.approx(tuple(stats.ttest_1samp(errors, 0).confidence_interval()))


@pytest.mark.slow
def test_importing_the_scorer_does_not_import_scipy():
    done = python("-c", "import sys; from vgcure_dataset import Estimate, score; assert 'scipy' not in sys.modules")
    assert done.returncode == 0, done.stderr


@pytest.fixture(scope="module")
def simulation():
    return runpy.run_path(str(ROOT / "build_scripts" / "benchmark_intervals.py"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("study", "size", "model"),
    [
        ("ladder", 2, "middling"),
        ("ladder", 25, "worn cliff"),
        ("twins", 10, (0.97, 0.97, 0)),
        ("mini", 64, 0.98),
        ("mini", 64, 0.997),
    ],
)
def test_intervals_cover_the_truth_and_equal_models_are_seldom_told_apart(simulation, study, size, model):
    found = simulation["simulate"](simulation[study](size, model), "strong", trials=300)
    assert (found["coverage"] >= 0.92).all() and (found["false alarms"] <= 0.08).all(), found


def test_one_picture_a_rung_never_gives_an_interval_or_a_verdict(simulation):
    found = simulation["simulate"](simulation["ladder"](1, "middling"), "mild", trials=20)
    assert found[["coverage", "false alarms", "power"]].isna().all(axis=None)
