"""The papers' tables, as cells that any format can print."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from ..scoring.metrics import Metric
from ..suites import CONFIGS, SUITES
from ..suites.vkgqa.tasks import PAIRED
from . import summary
from .scored import Estimate, ScoredRun, mean_of

RELEASED_NOTE = (
    "Released protocol: list F1, Hits@1 and EM F1 use the arithmetic of the authors' scorer, under which a "
    "perfect list scores about 39. Never set them beside standard scores."
)


class Cell(NamedTuple):
    value: float
    interval: tuple[float, float] | None = None
    kind: str = "percent"  # or "change" (of a percentage), "number", "count"


class Column(NamedTuple):
    group: str  # the upper heading, such as the task
    label: str
    key: str  # its name in CSV


class Line(NamedTuple):
    name: str
    cells: Sequence[Cell | None]
    kind: str = "run"  # or "chance", or "published"


@dataclass
class Table:
    title: str
    columns: list[Column]
    lines: list[Line]
    notes: list[str] = field(default_factory=list)

    @property
    def spans(self) -> list[tuple[str, int]]:
        """Each upper heading, and the number of columns under it."""
        return [(name, len(list(members))) for name, members in groupby(column.group for column in self.columns)]


def _cell(estimate: Estimate | None, kind: str = "percent") -> Cell | None:
    return Cell(estimate.value, estimate.interval, kind) if estimate else None


def _kind(metric: Metric) -> str:
    return "percent" if metric.fraction else "number"


def present(runs: Sequence[ScoredRun], suite: str, form: str | None = None) -> list[str]:
    """The configs of a suite that any run has, in the standard order."""
    configs = (config for config in SUITES[suite].configs if form in (None, config.format))
    return [config.name for config in configs if any(config.name in run.configs for run in runs)]


def _scores(title: str, runs: Sequence[ScoredRun], configs: Sequence[str], variants: bool = False) -> Table:
    """Runs down, and each config's metrics across, with chance below."""
    shown = [(config, metric) for config in configs for metric in runs[0].metrics(config)]
    lines = []
    for run in (run for run in runs if run.configs.keys() & set(configs)):
        lines.append(
            Line(run.run.name, [_cell(run.estimate(config, metric), _kind(metric)) for config, metric in shown])
        )
        for variant, items in summary.by_variant(run, configs[0]).items() if variants else ():
            cells = [_cell(run.estimate(config, metric, items), _kind(metric)) for config, metric in shown]
            lines.append(Line(f"{run.run.name}: {variant.replace('_', ' ')}", cells))
    chance = [
        level
        for config in configs
        for level in max(runs, key=lambda run: len(run.configs.get(config, ()))).chance(config)
    ]
    cells = [
        None if level is None else Cell(level, None, _kind(m)) for level, (_, m) in zip(chance, shown, strict=True)
    ]
    columns = [Column(CONFIGS[config].task.replace("_", " "), m.label, f"{config} {m.name}") for config, m in shown]
    return Table(title, columns, [*lines, Line("Chance", cells, "chance")])


def _means(title: str, rows: Mapping[str, Mapping[str, Estimate]], kind: str = "percent") -> Table:
    names = list(dict.fromkeys(name for row in rows.values() for name in row))
    lines = [Line(run, [_cell(row.get(name), kind) for name in names]) for run, row in rows.items() if row]
    return Table(title, [Column("", name, name) for name in names], lines)


def _vkgqa(runs: Sequence[ScoredRun]) -> Iterator[Table]:
    configs = present(runs, "vkgqa")
    categories = {CONFIGS[name].category: None for name in configs}
    for category in categories:
        yield _scores(f"VKG-QA: {category}", runs, [name for name in configs if CONFIGS[name].category == category])
    means: dict[str, dict[str, Estimate]] = {}
    for run in runs:
        row = means[run.run.name] = {}
        for category in categories:
            if mean := summary.group_mean(run, (c for c in SUITES["vkgqa"].configs if c.category == category)):
                row[category] = mean
        sides = [
            [
                e
                for task in PAIRED
                if (e := run.estimate(f"vkgqa_{task}", items=summary.by_variant(run, f"vkgqa_{task}").get(side, [])))
            ]
            for side in ("terms", "plain")
        ]
        if all(sides):
            terms, plain = map(mean_of, sides)
            row |= {"with graph terms": terms, "without": plain, "without minus with": plain - terms}
    if configs:
        yield _means("VKG-QA: mean accuracy by category, and of the paired tasks with and without graph terms", means)


def _by_task(
    title: str, runs: Sequence[ScoredRun], rows: Mapping[str, Mapping[str, Estimate]], kind: str
) -> Iterator[Table]:
    """One value a config and their mean, in a table for each of VGCure's formats and each other suite."""
    parts = {
        "VGCure questions": ("vgcure", "qa"),
        "VGCure claims": ("vgcure", "fc"),
        "VNA": ("vna",),
        "VKG-QA": ("vkgqa",),
    }
    for part, selection in parts.items():
        configs = [name for name in present(runs, *selection) if any(name in row for row in rows.values())]
        lines = [
            Line(name, [*(_cell(row.get(config), kind) for config in configs), _cell(mean_of(found), kind)])
            for name, row in rows.items()
            if (found := [row[config] for config in configs if config in row])
        ]
        columns = [
            Column(CONFIGS[c].task.replace("_", " "), runs[0].metrics(c)[0].label, f"{c} primary") for c in configs
        ]
        if lines:
            yield Table(f"{part}: {title}", [*columns, Column("Mean", "", f"{part} mean")], lines)


def _comparisons(runs: Sequence[ScoredRun]) -> Iterator[Table]:
    changes = {f"{run.run.name} minus {runs[0].run.name}": summary.differences(runs[0], run) for run in runs[1:]}
    yield from _by_task("paired differences, on the rows that both runs have", runs, changes, "change")
    for group in summary.variant_sets(runs):
        worst = summary.worst_case(group)
        rows = {
            f"{group[0].run.model}: {name}": {config: pair[i] for config, pair in worst.items()}
            for i, name in enumerate(("worst variant", "worst reply to each row"))
        }
        yield from _by_task(
            f"worst case across {len(group)} variants, on the rows that all have", runs, rows, "percent"
        )


def _row_counts(runs: Sequence[ScoredRun]) -> Table:
    counts = [summary.counts(run) for run in runs]
    names = [name for name in counts[0] if name != "skipped" or any(count[name] for count in counts)]
    lines = [
        Line(run.run.name, [Cell(count[name], None, "count") for name in names])
        for run, count in zip(runs, counts, strict=True)
    ]
    notes = [
        "Scores are percentages, with 95% intervals clustered by graph. Unreadable and failed rows score as wrong;",
        "missing and unknown rows are not scored; of duplicates, the last counts.",
        *(f"{run.run.name}: {note}" for run in runs for note in run.run.notes),
        *(f"{r.run.name}: unknown ids include {', '.join(r.run.unknown[:3])}" for r in runs if r.run.unknown),
    ]
    notes += [
        f"{run.run.name} shares no rows with {runs[0].run.name}, so they are not paired."
        for run in runs[1:]
        if not run.run.rows.keys() & runs[0].run.rows.keys()
    ]
    return Table("Rows", [Column("", name, f"{name} rows") for name in names], lines, [" ".join(notes[:2]), *notes[2:]])


def all_tables(runs: Sequence[ScoredRun]) -> list[Table]:
    tables = [
        _scores(f"VGCure {title}", runs, configs)
        for form, title in (("qa", "questions (as Table 3)"), ("fc", "claims (as Table 4)"))
        if (configs := present(runs, "vgcure", form))
    ]
    tables += [
        _scores(f"VNA: {CONFIGS[name].title.lower()}", runs, [name], variants=True) for name in present(runs, "vna")
    ]
    tables += _vkgqa(runs)
    if configs := present(runs, "mcdgraph"):
        tables.append(_scores("MCDGraph", runs, configs))
    tables.append(_means("Groups: mean of their tasks' primary metrics", {r.run.name: summary.groups(r) for r in runs}))
    tables += _comparisons(runs)
    if runs[0].protocol == "released":
        for table in tables:
            table.title += " [released protocol]"
        tables[0].notes.append(RELEASED_NOTE)
    return [*(table for table in tables if table.lines), _row_counts(runs)]
