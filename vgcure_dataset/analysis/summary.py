"""A run's scores as plain data."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from .. import registry
from ..core.estimate import Estimate
from ..core.metric import LOSSES
from ..core.release import AUTHORS, OURS
from . import blind
from .comparisons import differences, variant_sets, worst_case
from .leaderboard import Leaderboard
from .losses import loss_warning
from .scored import Mask, ScoredRun, TaskScores

Json = dict[str, object]


def groups(run: ScoredRun) -> dict[str, Estimate]:
    """The score of each lmms-eval group that the run covers."""
    return {name: mean for name, configs in run.groups.items() if (mean := run.mean_of(configs))}


def by_variant(scores: TaskScores) -> dict[str, Mask]:
    masks = scores.split_by(lambda row: row["variant"])
    return {str(variant): masks[variant] for variant in sorted(masks, key=str)}


def counts(run: ScoredRun) -> dict[str, int]:
    losses = {loss.name: sum(scores.statuses[loss.name] for scores in run.tasks.values()) for loss in LOSSES}
    tallies: Counter[str] = Counter()
    for scores in run.tasks.values():
        tallies.update({metric.name: int(scores.value(metric) or 0) for metric in scores.task.tallies})
    return {
        "scored": sum(len(scores.items) for scores in run.tasks.values()),
        **losses,
        "missing": sum(run.run.missing.values()),
        "duplicate": run.run.duplicates,
        "unknown": len(run.run.unknown),
        "skipped": run.skipped,
        **tallies,
    }


def tokens(run: ScoredRun) -> dict[str, int]:
    """The totals of those kinds that the backend counted. Reasoning is a part of output."""
    usages = [item.reply.usage for scores in run.tasks.values() for item in scores.items]
    counted = {
        kind: [getattr(usage, f"{kind}_tokens") or 0 for usage in usages] for kind in ("input", "output", "reasoning")
    }
    return {kind: sum(each) for kind, each in counted.items() if any(each)}


def warnings(run: ScoredRun) -> list[str]:
    """What a reader of the run's headline number must know."""
    found = counts(run)
    lost = loss_warning({loss.name: found[loss.name] / max(1, found["scored"]) for loss in LOSSES})
    return [lost] if lost else []


def whose_prompts(runs: Sequence[ScoredRun]) -> list[str]:
    """A sentence for each suite that any run has on its authors' rows."""
    words = {
        AUTHORS: "the authors' rows and prompts",
        OURS: "the authors' rows with our prompts",
        "": "our rows and prompts",
    }
    sentences = []
    for suite in registry.suites().values():
        names = defaultdict(list)
        for run in (run for run in runs if any(run.rows(suite.name))):
            names[run.prompts_by(suite.name)].append(run.name)
        if any(names):
            parts = (f"{', '.join(own)} had {words[whose]}" for whose, own in names.items())
            sentences.append(f"{suite.title}: {'; '.join(parts)}.")
    return sentences


def all_warnings(runs: Sequence[ScoredRun]) -> list[str]:
    return [f"Warning: {run.name}: {warning}" for run in runs for warning in warnings(run)] + _version_warnings(runs)


def _version_warnings(runs: Sequence[ScoredRun]) -> list[str]:
    for config in registry.tasks():
        versions = {run.name: run.run.versions[config] for run in runs if config in run.run.versions}
        if len(set(versions.values())) > 1:
            each = ", ".join(f"{name} has version {version}" for name, version in versions.items())
            return [
                f"Warning: these runs are of different task versions, so their scores do not compare (in {config}, "
                f"{each}); run the older ones again."
            ]
    return []


def _values(scores: TaskScores, mask: Mask | None = None) -> Json:
    values = {metric.name: scores.value(metric, mask) for metric in (*scores.metrics, *scores.task.tallies, *LOSSES)}
    return {
        "n": len(scores.items) if mask is None else int(mask.sum()),
        **{name: value for name, value in values.items() if value is not None},
        "primary": values[scores.metrics[0].name],
    }


def _intervals(scores: TaskScores) -> Json:
    return {metric.name: estimate.interval for metric in scores.metrics if (estimate := scores.estimate(metric))}


def _with_interval(estimate: Estimate) -> Json:
    return {"primary": estimate.value, "interval": estimate.interval}


def _baselines(run: ScoredRun) -> Json:
    keys = dict(zip(("chance", "best_fixed"), blind.BASELINES, strict=True))
    return {
        "configs": {
            config: {key: blind.of_task(name, [run], config).values[0] for key, name in keys.items()}
            | {"reply": scores.best_fixed.reply}
            for config, scores in run.tasks.items()
        },
        "groups": {
            group: {key: blind.of_group(name, [run], group) for key, name in keys.items()} for group in groups(run)
        },
    }


def _in_order(by_config: Mapping[str, int]) -> dict[str, int]:
    return {config: by_config[config] for config in registry.tasks() if config in by_config}


def _run_as_json(run: ScoredRun) -> Json:
    variants = {config: by_variant(scores) for config, scores in run.tasks.items()}
    return {
        "configs": {config: _values(scores) for config, scores in run.tasks.items()},
        "name": run.name,
        "protocol": run.protocol,
        "input": run.run.condition.input,
        "prompt": run.run.condition.prompt,
        "look": run.run.look,
        "prompts_by": run.run.prompts_by,
        "fingerprints": run.run.fingerprints,
        "mini": bool(run.run.mini),
        "intervals": {config: _intervals(scores) for config, scores in run.tasks.items()},
        "groups": {name: _with_interval(estimate) for name, estimate in groups(run).items()},
        "variants": {
            config: {variant: _values(run.tasks[config], mask) for variant, mask in masks.items()}
            for config, masks in variants.items()
            if not registry.suites()[run.tasks[config].task.suite].picture_config
        },
        "baselines": _baselines(run),
        "counts": counts(run),
        "tokens": tokens(run),
        "missing": _in_order({config: count for config, count in run.run.missing.items() if count}),
        "unknown_ids": run.run.unknown,
        "notes": run.run.notes,
        "versions": _in_order(run.run.versions),
        "warnings": warnings(run),
    } | {
        suite.name: suite.summary(run)
        for suite in registry.suites().values()
        if suite.summary and any(run.rows(suite.name))
    }


def as_json(runs: Sequence[ScoredRun]) -> Json:
    """The first run's scores. With several, ``runs`` has each one's, and its ``differences`` from the first."""
    each = [_run_as_json(run) for run in runs]
    board: Json = {"leaderboard": Leaderboard(runs).as_json()}
    if len(runs) == 1:
        return each[0] | board
    for run, entry in zip(runs[1:], each[1:], strict=True):
        entry["differences"] = {config: _with_interval(e) for config, e in differences(runs[0], run).items()}
    worst = [
        {
            "runs": [run.name for run in group],
            "configs": {
                config: {"worst_variant": case.variant.value, "worst_reply": case.reply.value}
                for config, case in worst_case(group).items()
            },
        }
        for group in variant_sets(runs)
    ]
    return each[0] | {"runs": each, "worst_case": worst, "warnings": all_warnings(runs)} | board
