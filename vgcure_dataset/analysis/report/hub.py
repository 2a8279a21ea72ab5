"""A run as a file for the ``.eval_results`` folder of its model's repository on the Hub."""

import re
from collections.abc import Sequence

import yaml

from ...core.support.errors import VGCureError
from ...core.support.version import __version__
from ..results import caveats, measuring
from ..results.leaderboard import Leaderboard
from ..results.scored_run import ScoredRun


def _unlike_a_whole_run(run: ScoredRun) -> str | None:
    """The Hub shows no interval and no warning."""
    if run.is_trial:
        return "is only a trial"
    if run.condition.zoom:
        return "could zoom"
    if not run.saw_picture_only:
        return "was not given just the picture"
    for config in run.tasks:
        arrived, wanted = run.arrived([config]), run.wanted([config])
        if wanted - arrived > caveats.MOST_LOST * wanted:
            return f"has replies to only {arrived:,} of the {wanted:,} rows of {config}"
    return None


def eval_results(runs: Sequence[ScoredRun], hub_id: str | None) -> str:
    """The headline scores, the groups and each task's first metric, in percent where they are fractions."""
    from huggingface_hub import EvalResultEntry, eval_result_entries_to_yaml  # slow to import

    if len(runs) > 1:
        raise VGCureError(f"A file of .eval_results is of one model, and there are {len(runs)} runs; give one.")
    (run,) = runs
    if unlike := _unlike_a_whole_run(run):
        raise VGCureError(f"{run.name} {unlike}, and the Hub would rank it with whole runs; give a plain, whole run.")
    repository, _, revision = (hub_id or (run.dataset.address if run.dataset else "")).partition("@")
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", repository):
        raise VGCureError("The Hub needs the id of the benchmark's dataset there; give --hub-id OWNER/NAME.")
    board = Leaderboard(runs)
    condition = ", ".join(f"{name}: {value}" for name, value in vars(run.condition).items())
    notes = [f"vgcure {__version__}, {run.protocol} protocol, {condition}.", *board.row_notes()]
    notes += [f"Warning: {warning}" for warning in caveats.run_warnings(run)]
    levels = {one.key: one for one in board.criteria if not one.scale.fraction}
    scores = {
        run.named_with_subset(one.task.lower().replace(" ", "_"), levels[one.task].configs[run]): one
        for one in board.scores(run)
        if one.task in levels
    }
    for one in (*measuring.group_scores(run), *measuring.primary(run, measuring.task_scores(run, run.tasks))):
        scores[run.named_with_subset(one.task, run.groups.get(one.task, [one.task]))] = one
    entries = [
        EvalResultEntry(
            dataset_id=repository,
            task_id=task_id,
            value=round(one.value * (100 if one.unit == "percent" else 1), 2),
            dataset_revision=revision or None,
            date=run.date[:10] or None,
            notes=" ".join(notes),
        )
        for task_id, one in scores.items()
    ]
    return yaml.safe_dump(eval_result_entries_to_yaml(entries), sort_keys=False, allow_unicode=True)
