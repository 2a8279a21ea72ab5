"""The results as the plain data that ``vgcure score --json`` prints."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ...answers.reading import READING_VERSION
from ...core import registry
from ...core.support.version import __version__
from ..results import baseline_scores, caveats, comparisons, measuring, seeing
from ..results.causes import CAUSES
from ..results.findings import findings
from ..results.leaderboard import Leaderboard, PairTest
from ..results.provenance import provenance
from ..results.scored_run import ScoredRun
from ..results.tidy import PRIMARY, Measurement

Json = dict[str, Any]

_BASELINE_KEYS = {baseline_scores.CHANCE: "chance", baseline_scores.BEST_FIXED: "best_fixed"}


def records(runs: Sequence[ScoredRun], by: Sequence[str]) -> list[Json]:
    """The tidy table of the runs' scores, with a key for each column that they are split by."""
    found = []
    for run in runs:
        for one in measuring.all_scores([run], by):
            low, high = one.interval or (None, None)
            score = {"task": one.task, "metric": one.metric, "value": one.value, "low": low, "high": high, "n": one.n}
            found.append(
                {
                    "run": one.run,
                    **dict(one.slice),
                    **score,
                    "subset": run.subset_of(run.groups.get(one.task, [one.task])),
                }
            )
    return found


def sliced(runs: Sequence[ScoredRun], by: Sequence[str]) -> list[Json]:
    """The ``records``, each primary metric with the best guess on its slice."""
    guesses = {(one.task, one.metric, one.slice): one.value for one in baseline_scores.slice_baselines(runs, by)}
    return [
        record
        | {"baseline": guesses.get((record["task"], record["metric"], tuple((name, record[name]) for name in by)))}
        for record in records(runs, by)
    ]


def _with_intervals(measurements: Iterable[Measurement], key: str = PRIMARY) -> Json:
    return {one.task: {key: one.value, "interval": one.interval} for one in measurements}


def _values(run: ScoredRun, measurements: Sequence[Measurement]) -> Json:
    """Those of one task and slice."""
    values = {one.metric: one.value for one in measurements}
    return {"n": measurements[0].n, **values, PRIMARY: values.get(run.tasks[measurements[0].task].metrics[0].name)}


def _variants(run: ScoredRun, config: str) -> Json:
    by_variant: dict[str, list[Measurement]] = {}
    for one in measuring.task_scores(run, [config], ["variant"], with_losses=True):
        by_variant.setdefault(str(dict(one.slice)["variant"]), []).append(one)
    return {variant: _values(run, own) for variant, own in by_variant.items()}


def _baselines(run: ScoredRun) -> Json:
    def by_task(tasks: Iterable[str], measurements: Iterable[Measurement]) -> dict[str, Json]:
        found: dict[str, Json] = {task: dict.fromkeys(_BASELINE_KEYS.values()) for task in tasks}
        for one in measurements:
            found[one.task][_BASELINE_KEYS.get(one.run, one.run.lower().replace(" ", "_"))] = one.value
        return found

    configs = by_task(run.tasks, measuring.primary(run, baseline_scores.task_baselines([run], list(run.tasks))))
    for config, scores in run.tasks.items():
        configs[config]["reply"] = scores.best_fixed.reply
    return {"configs": configs, "groups": by_task(run.groups, baseline_scores.group_baselines([run]))}


def _in_order(by_config: Mapping[str, int]) -> Json:
    return {config: by_config[config] for config in registry.tasks() if by_config.get(config)}


def _strict(board: Leaderboard, run: ScoredRun) -> Json:
    """Its scores without the rules that read prose."""
    primaries = {config: run.strict.estimate(config) for config in run.tasks}
    return {
        "prose_share": run.prose_share,
        "scores": {
            key: {"value": one.value, "interval": one.interval} for key, one in board.strict_scores(run).items()
        },
        "configs": {config: one and one.value for config, one in primaries.items()},
    }


def _seeing(found: seeing.Seeing) -> Json:
    def entry(split: seeing.Split) -> Json:
        scores = {way: {"value": one.value, "interval": one.interval, "n": one.n} for way, one in split.scores.items()}
        both = {cause: split.causes[cause] for cause in CAUSES} | scores
        return {name.replace(" ", "_"): value for name, value in both.items()}

    configs = {config: entry(split) for config, split in found.splits.items()}
    text_run = found.text_run and found.text_run.name
    return configs.pop(seeing.ALL) | {"sentence": found.sentence, "text_run": text_run, "configs": configs}


def _run(board: Leaderboard, run: ScoredRun) -> Json:
    suites, groups = registry.suites(), _with_intervals(measuring.group_scores(run))
    return {
        "configs": {c: _values(run, measuring.task_scores(run, [c], with_losses=True)) for c in run.tasks},
        "name": run.name,
        "protocol": run.protocol,
        "input": run.condition.input,
        "prompt": run.condition.prompt,
        "zoom": run.condition.zoom,
        "mean_crops": run.mean_crops,
        "look": run.appearance,
        "prompts_by": run.imported,
        "fingerprints": run.fingerprints,
        "mini": "mini" in run.subsets,
        "subsets": list(run.subsets),
        "intervals": {c: {one.metric: one.interval for one in measuring.task_scores(run, [c])} for c in run.tasks},
        "groups": {name: entry | {"subset": run.subset_of(run.groups[name])} for name, entry in groups.items()},
        "strict": _strict(board, run),
        "variants": {c: _variants(run, c) for c, scores in run.tasks.items() if suites[scores.task.suite].variants},
        "baselines": _baselines(run),
        "counts": measuring.row_counts(run),
        "failures": dict(Counter(item.reply.failure for item in run.items() if item.score.failed)),
        "tokens": measuring.token_counts(run),
        "missing": _in_order(run.missing),
        "unknown_ids": run.unknown,
        "notes": run.notes,
        "versions": _in_order(run.task_versions),
        "logged_by": run.vgcure_versions,
        "vgcure_version": __version__,
        "reading_version": READING_VERSION,
        "warnings": caveats.run_warnings(run),
        "trial": run.is_trial,
        "findings": findings(run),
        "provenance": provenance(run),
    } | {name: suite.summary(run) for name, suite in suites.items() if suite.summary and any(run.rows(name))}


def _test(test: PairTest) -> Json:
    gap, paired = test.gap
    runs = {"first": test.higher.name, "second": test.lower.name}
    return runs | {"difference": gap.value, "interval": gap.interval, "paired": paired, "p_holm": test.p_value}


def _differences(first: ScoredRun, other: ScoredRun) -> Json:
    return {
        config: entry | {"paired": paired}
        for paired in (True, False)
        for config, entry in _with_intervals(comparisons.differences(first, other, paired)).items()
    }


def _leaderboard(board: Leaderboard) -> Json:
    standings = [
        {
            "name": standing.run.name,
            "rank": standing.rank,
            "like_the_best": standing.like_the_best,
            "letters": standing.letters,
            "why_no_rank": board.ranked_by and board.ranked_by.unranked.get(standing.run),
            "subsets": list(standing.run.subsets),
            "scores": _with_intervals(board.scores(standing.run), "value"),
        }
        for standing in board.standings
    ]
    baselines: dict[str, Json] = defaultdict(dict)
    for one in board.baselines():
        baselines[one.task][one.run] = one.value
    return {
        "baselines": dict(baselines),
        "against": board.reference.name,
        "ranked_by": board.ranked_by and board.ranked_by.key,
        "runs": standings,
        "tests": list(map(_test, board.tests)),
        "warnings": list(board.warnings()),
    }


def _worst_cases(runs: Sequence[ScoredRun]) -> Json:
    cases = comparisons.worst_cases(runs)
    configs = {run.task: {"worst_variant": run.value, "worst_reply": reply.value} for run, reply in cases}
    return {"runs": [run.name for run in runs], "configs": configs}


def as_json(board: Leaderboard) -> Json:
    """``runs`` has each run's scores, and its ``differences`` from the reference. The first's are at the top too."""
    runs = board.runs
    each = [_run(board, run) for run in runs]
    for found in seeing.seeing(runs):
        each[runs.index(found.run)]["seeing"] = _seeing(found)
    first = each[0] | ({"warnings": caveats.all_warnings(runs)} if len(runs) > 1 else {})
    for run, entry in zip(runs, each, strict=True):
        if run is not board.reference:
            entry["differences"] = _differences(board.reference, run)
    worst = list(map(_worst_cases, comparisons.restyled_sets(runs)))
    return first | {"runs": each, "worst_case": worst, "leaderboard": _leaderboard(board)}
