"""How ladder scores are shown."""

from collections.abc import Iterator

from ...core.estimate import Estimate
from ...core.views import ByVariant, Headline, MeansTable, Scores, TaskTable
from .rungs import RUNGS
from .tasks import LEVEL

CONFIG = "ladder_neighbors"


def _accuracy(run: Scores, rung: str) -> Estimate | None:
    return run.estimate(CONFIG, where=lambda row: row["variant"] == rung)


def _by_rung(run: Scores) -> dict[str, Estimate]:
    return {rung.name: accuracy for rung in RUNGS if (accuracy := _accuracy(run, rung.name))}


def _columns(run: Scores) -> dict[str, Estimate]:
    level = run.estimate(CONFIG, LEVEL)
    rungs = {name.replace("_", " "): accuracy for name, accuracy in _by_rung(run).items()}
    return {"Level": level, **rungs} if level else rungs


def summary(run: Scores) -> dict[str, object]:
    level = run.estimate(CONFIG, LEVEL)
    return {
        "level": level.value if level else None,
        "interval": level.interval if level else None,
        "rungs": {name: accuracy.value for name, accuracy in _by_rung(run).items()},
    }


def findings(run: Scores) -> Iterator[str]:
    """How far up the run gets at least half right."""
    accuracies = [accuracy.value for accuracy in _by_rung(run).values()]
    if len(accuracies) < len(RUNGS):
        return
    climbed = next((rung for rung, accuracy in enumerate(accuracies) if accuracy < 0.5), len(RUNGS))
    if not climbed:
        yield f"It finds a node's neighbors only {accuracies[0]:.0%} of the time on the ladder's easiest rung."
    elif climbed == len(RUNGS):
        yield "It finds a node's neighbors at least half of the time on every rung of the ladder."
    else:
        yield (
            f"It finds a node's neighbors at least half of the time up to rung {climbed} of {len(RUNGS)}, "
            f"and falls to {accuracies[climbed]:.0%} on the next."
        )


HEADLINES = (Headline("Level", lambda task: task.config == CONFIG, LEVEL, preferred=True),)
TABLES = (
    MeansTable(
        "Ladder: the level, and neighbor accuracy by rung",
        _columns,
        note="The level, from 0 to 8, is the sum of these accuracies. A run that lacks a rung has none.",
        name="ladder",
    ),
    TaskTable("Ladder: every task", name="ladder-tasks"),
)
FIGURES = (ByVariant("ladder_by_rung", "Ladder by rung", scale="rung"),)
