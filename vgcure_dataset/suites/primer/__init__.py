"""The primer: small, plain pictures below the ladder, for training and for placing models that score 0 there."""

from collections.abc import Iterator
from pathlib import Path

from ...answers import Names
from ...answers.layout_baselines import NEAREST_NODES
from ...core import ByVariant, Estimate, Frame, Headline, MeansTable, Scores, Suite, Task
from ...core.estimate import mean_of
from . import checks
from .pictures import CONFIG, make, plan, problem
from .steps import STEPS

HERE = Path(__file__).parent
SMALL_STEPS = 6


def _by_step(run: Scores) -> dict[str, Estimate]:
    each = {step.name: run.estimate(CONFIG, where=lambda row, name=step.name: row["variant"] == name) for step in STEPS}  # type: ignore[misc]
    return {name.replace("_", " "): accuracy for name, accuracy in each.items() if accuracy}


def _columns(run: Scores) -> dict[str, Estimate]:
    steps = _by_step(run)
    small = [steps.get(f"step {number + 1}") for number in range(SMALL_STEPS)]
    return ({f"Steps 1 to {SMALL_STEPS}": mean_of(list(filter(None, small)))} if all(small) else {}) | steps


def _findings(run: Scores) -> Iterator[str]:
    steps = _by_step(run)
    passed = sum(accuracy.value >= 0.5 for accuracy in steps.values())
    yield f"On the primer it finds a node's neighbors at least half of the time on {passed} of {len(steps)} steps."


SUITE = Suite(
    name="primer",
    title="Primer",
    plan=plan,
    make=make,
    tasks=[Task("neighbors", Names(), checks.neighbors, category="tracing", baselines=NEAREST_NODES)],
    wording=HERE / "wording.yaml",
    frame=lambda task, row, wording: Frame(""),
    can_train=True,
    levels=len(STEPS),
    problem=problem,
    card=HERE / "card.md",
    headlines=[Headline("Accuracy")],
    tables=[MeansTable("Primer: neighbor accuracy by step", _columns, name="primer")],
    figures=[ByVariant("primer_by_step", "Primer by step", scale="step")],
    findings=_findings,
    order=8,
)
