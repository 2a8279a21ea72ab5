"""A run's scores as plain data, and the comparisons between runs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from ..scoring.metrics import FAILED, UNREADABLE
from ..suites import CONFIGS, SUITES
from ..suites.base import Config
from .scored import Estimate, Scored, ScoredRun, mean_of, shared_rows


def group_mean(run: ScoredRun, members: Iterable[Config]) -> Estimate | None:
    """The unweighted mean of primary metrics, or None if the run lacks a member that it could have been asked."""
    dataset = run.run.dataset
    askable = [
        config.name
        for config in members
        if (config.in_text or run.run.input != "text") and (dataset is None or config.name in dataset.files)
    ]
    estimates = [estimate for name in askable if (estimate := run.estimate(name))]
    return mean_of(estimates) if estimates and run.configs.keys() >= set(askable) else None


def groups(run: ScoredRun) -> dict[str, Estimate]:
    """The score of each lmms-eval group that the run covers."""
    return {
        name: mean
        for suite in SUITES.values()
        for name, includes in suite.groups.items()
        if (mean := group_mean(run, filter(includes, suite.configs)))
    }


def by_variant(run: ScoredRun, config: str) -> dict[str, list[Scored]]:
    found = defaultdict(list)
    for item in run.configs.get(config, ()):
        found[item.row["variant"]].append(item)
    return dict(sorted(found.items()))


def counts(run: ScoredRun) -> dict[str, int]:
    items = [item for items in run.configs.values() for item in items]
    return {
        "scored": len(items),
        "unreadable": int(sum(UNREADABLE.terms(item.score, item.row)[0] for item in items)),
        "failed": sum(item.score.failed for item in items),
        "missing": sum(run.run.missing.values()),
        "duplicate": run.run.duplicates,
        "unknown": len(run.run.unknown),
        "skipped": run.skipped,
    }


def differences(first: ScoredRun, other: ScoredRun) -> dict[str, Estimate]:
    """``other`` minus ``first`` in each config's primary metric, on the rows that both have."""
    found = {}
    for config in first.configs:
        before, after = (
            run.estimate(config, items=rows)
            for run, rows in zip((first, other), shared_rows((first, other), config), strict=True)
        )
        if before and after:
            found[config] = after - before
    return found


def variant_sets(runs: Sequence[ScoredRun]) -> list[list[ScoredRun]]:
    """Runs of one model, under one input condition, on the same questions drawn in different ways."""
    by_model = defaultdict(list)
    for run in runs:
        if run.run.look and any(CONFIGS[config].suite == "vgcure" for config in run.configs):
            # A file of bare replies does not say which model wrote it.
            logged = "fingerprint" in next(iter(run.run.rows.values()))[0]
            by_model[run.run.model if logged else "", run.run.input].append(run)
    return [group for group in by_model.values() if len({run.run.look for run in group}) > 1]


def worst_case(runs: Sequence[ScoredRun]) -> dict[str, tuple[Estimate, Estimate]]:
    """For each config: the lowest variant's score, and the score if each row counts its worst reply."""
    found = {}
    for config in runs[0].configs:
        rows = shared_rows(runs, config)
        each = [
            estimate for run, items in zip(runs, rows, strict=True) if (estimate := run.estimate(config, items=items))
        ]
        worst_replies = [min(items, key=lambda item: item.score.value) for items in zip(*rows, strict=True)]
        if each and (strict := runs[0].estimate(config, items=worst_replies)):
            found[config] = (min(each, key=lambda estimate: estimate.value), strict)
    return found


def _values(run: ScoredRun, config: str, items: Sequence[Scored]) -> dict[str, Any]:
    own = run.metrics(config)
    values = {m.name: m.of(m.terms(item.score, item.row) for item in items) for m in (*own, UNREADABLE, FAILED)}
    return {"n": len(items), **{k: v for k, v in values.items() if v is not None}, "primary": values[own[0].name]}


def _with_interval(estimate: Estimate) -> dict[str, Any]:
    return {"primary": estimate.value, "interval": estimate.interval}


def _run_as_json(run: ScoredRun) -> dict[str, Any]:
    return {
        "configs": {config: _values(run, config, items) for config, items in run.configs.items()},
        "name": run.run.name,
        "protocol": run.protocol,
        "input": run.run.input,
        "look": run.run.look,
        "intervals": {
            config: {m.name: estimate.interval for m in run.metrics(config) if (estimate := run.estimate(config, m))}
            for config in run.configs
        },
        "groups": {name: _with_interval(estimate) for name, estimate in groups(run).items()},
        "variants": {
            config: {variant: _values(run, config, items) for variant, items in by_variant(run, config).items()}
            for config in run.configs
            if CONFIGS[config].suite != "vgcure"
        },
        "counts": counts(run),
        "missing": {config: count for config, count in run.run.missing.items() if count},
        "unknown_ids": run.run.unknown,
        "notes": run.run.notes,
    }


def as_json(runs: Sequence[ScoredRun]) -> dict[str, Any]:
    """The first run's scores. With several, ``runs`` has each one's, and its ``differences`` from the first."""
    each = [_run_as_json(run) for run in runs]
    if len(runs) == 1:
        return each[0]
    for run, entry in zip(runs[1:], each[1:], strict=True):
        entry["differences"] = {config: _with_interval(e) for config, e in differences(runs[0], run).items()}
    worst = [
        {
            "runs": [run.run.name for run in group],
            "configs": {
                c: {"worst_variant": a.value, "worst_reply": b.value} for c, (a, b) in worst_case(group).items()
            },
        }
        for group in variant_sets(runs)
    ]
    return each[0] | {"runs": each, "worst_case": worst}
