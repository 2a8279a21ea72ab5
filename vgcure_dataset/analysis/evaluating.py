"""One command of ``vgcure eval``, from its plan to its report."""

from ..core.support.errors import VGCureError, counted
from ..evaluation.running import Command
from ..evaluation.saved_replies import in_use, reuse_note
from . import summary
from .results.scored_run import score_runs
from .results_api import Results
from .runs.gather import read_one_run


def _say(*lines: str, show: bool) -> None:
    if show:
        print(*lines, sep="\n", flush=True)


def plan(command: Command, show: bool) -> None:
    """Say what a command would cost, and raise if it would be refused."""
    requests = command.requests
    command.refuse_an_old_score()
    cost = summary.cost(
        command.remaining, len(requests.each), command.harness.most_output_tokens, requests.condition.zoom
    )
    _say(*cost, show=show)


def run(command: Command, is_kept: bool, show: bool) -> Results:
    """Raises, after the report is written, if any request failed in a folder that ``is_kept``, and so can go on."""
    with in_use(command.out):
        command.harness.recover(command.out)
        plan(command, show)
        report = command.report  # which depends on the logs that were there before
        failure = command.harness.send(command) if command.remaining else None
        (scored,) = score_runs([read_one_run(command.logs(), command.requests.dataset)])
        reuse = [reuse_note(log.date for log in command.answered.values())] if command.answered else []
        scored.notes += reuse
        results = Results([scored])
        _say("", *summary.outcome(scored, command.requests.names), *reuse, show=show)
        if is_kept:
            _say(f"Report: {results.report(report)}", show=show)
    if failure and is_kept:
        raise VGCureError(failure)
    if unsent := sum(request.row["id"] not in scored.ids for request in command.requests.each):
        _say(f"Stopped at the budget, with {counted(unsent, 'row')} left; run the same command to go on.", show=show)
    elif all(item.score.failed for item in scored.items()):
        raise VGCureError("No reply arrived, so these are not the model's scores.")
    return results
