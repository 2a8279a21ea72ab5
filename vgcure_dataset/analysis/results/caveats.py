"""What a reader must be told beside some runs' scores."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ...core import Score, registry
from ...core.release import AUTHORS, OURS
from ...core.reply import EMPTY, ERROR, FAILURES, MISFILED, OUT_OF_TOKENS, REFUSED, TOO_LONG, TOOL_CALL, Reply, Usage
from ...evaluation.protocol import API_BUDGET
from .scored_run import ScoredRun

MOST_LOST = 0.02  # of a run's replies
UNREADABLE = "unreadable"

# For each way to lose a reply: its name, and what to do about it.
_LOSSES = {
    ERROR: ("failed", "check the server and run it again"),
    EMPTY: ("came back empty", "check the server's log and run it again"),
    REFUSED: ("refused or blocked by a content filter", "relax the filter, or use another deployment of the model"),
    TOOL_CALL: ("ended in a tool call", "turn off the server's tools, or its parser of tool calls"),
    TOO_LONG: ("did not fit the context", "give the server a longer context"),
    MISFILED: ("filed as reasoning, and read from there", "check the server's reasoning parser"),
    OUT_OF_TOKENS: ("cut off", "raise the token limit"),
    UNREADABLE: ("unreadable", "read some of them in `vgcure report`"),
}
_BUDGET_FLAGS = {"lmms-eval": "--gen_kwargs max_new_tokens={}"}
_BUDGET_FLAGS |= dict.fromkeys(("Inspect", "vgcure"), "--max-tokens {}")
_WHOSE = {AUTHORS: "the authors' rows and prompts", OURS: "the authors' rows with our prompts"}


def loss_of(reply: Reply, score: Score) -> str | None:
    """How a reply was lost, if it was."""
    if reply.usage.finish_reason in (MISFILED, OUT_OF_TOKENS, REFUSED):
        return reply.usage.finish_reason
    return reply.failure if score.failed else UNREADABLE if score.status == UNREADABLE else None


def _more_tokens(cut_off: Sequence[Usage], harness: str) -> str:
    if all("max_tokens" in (usage.left_out or "") for usage in cut_off):
        return "the server refused our budget, so give it a longer context"
    used = max(usage.budget or usage.output_tokens or 0 for usage in cut_off)
    enough = max(API_BUDGET, 2 * used)
    example = f", as with {_BUDGET_FLAGS[harness].format(enough)}" if harness in _BUDGET_FLAGS else ""
    return f"raise the token limit{f' above {used:,} tokens' if used else ''}{example}"


def loss_warnings(losses: Sequence[tuple[str | None, Usage]], harness: str = "") -> list[str]:
    """A line for each cause, from each reply's ``loss_of`` and usage; none if few replies were lost."""
    counts = Counter(loss for loss, _ in losses if loss)
    if counts.total() <= MOST_LOST * len(losses) + 1e-9:
        return []
    lines = []
    for loss, count in counts.most_common():
        name, remedy = _LOSSES[loss]
        if loss == OUT_OF_TOKENS:
            remedy = _more_tokens([usage for _, usage in losses if usage.cut_off], harness)
        share = f"{count / len(losses):.1%} {name}"
        effect = (
            f"{share}, and are left out of the score" if loss in FAILURES else f"the score may be too low, with {share}"
        )
        lines.append(f"{effect} ({remedy}).")
    return lines


def run_warnings(run: ScoredRun, command: str = "") -> list[str]:
    """The advice is in the options of ``command``, or else of the run's harness."""
    if run.other_names:
        return [f"its replies name nodes as a build with --names {run.other_names} does; give --dataset that build."]
    losses = [(loss_of(item.reply, item.score), item.reply.usage) for item in run.items()]
    return loss_warnings(losses, command or run.setting.harness)


def all_warnings(runs: Sequence[ScoredRun]) -> list[str]:
    found = [f"Warning: {run.name}: {warning}" for run in runs for warning in run_warnings(run)]
    for config in registry.tasks():
        versions = {run.name: run.task_versions[config] for run in runs if config in run.task_versions}
        if len(set(versions.values())) > 1:
            each = ", ".join(f"{name} has version {version}" for name, version in versions.items())
            found.append(
                f"Warning: these runs are of different task versions, so their scores do not compare (in {config}, "
                f"{each}); run the older ones again."
            )
            break
    return found


def whose_prompts(runs: Sequence[ScoredRun]) -> Iterator[str]:
    """A sentence for each suite that any run has on its authors' rows."""
    for suite in registry.suites().values():
        names = defaultdict(list)
        for run in (run for run in runs if any(run.rows(suite.name))):
            names[run.prompts_by(suite.name)].append(run.name)
        if any(names):
            parts = (f"{', '.join(own)} had {_WHOSE.get(by, 'our rows and prompts')}" for by, own in names.items())
            yield f"{suite.title}: {'; '.join(parts)}."


def file_notes(runs: Sequence[ScoredRun]) -> Iterator[str]:
    """What was odd about the runs' files."""
    yield from (f"{run.name}: {note}" for run in runs for note in run.notes)
    yield from (f"{run.name}: unknown ids include {', '.join(run.unknown[:3])}" for run in runs if run.unknown)
    for run in (run for run in runs if run.duplicates):
        yield f"{run.name}: {run.duplicates:,} replies are to rows that have another; the last one counts."
