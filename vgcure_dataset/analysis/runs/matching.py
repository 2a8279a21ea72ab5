"""Matching a run's replies to the rows and the dataset that they answer."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ...answers.reading.reasoning import without_reasoning
from ...core import Condition, Row, registry
from ...core.release import AUTHORS, OURS
from ...core.row import config_of, drawn
from ...core.support.errors import VGCureError
from ...core.support.seeds import seeded
from ...dataset.store.dataset import Dataset
from ...evaluation.protocol import Origin, quiz_id, with_opened_thoughts
from ...graphs.names import NAMINGS, WORDS
from . import quiz_replies
from .reply_file import Entry, Pool, ReplyFile
from .run import Answered, Run

OUR_ID = re.compile(r"\w+-.+-[0-9a-f]{10}")

Entries = Mapping[str, Entry]  # by id
Origins = Mapping[str, Origin]  # by suite


def _suite_of(config: str) -> str:
    return registry.tasks()[config].suite


def _is_the_build(dataset: Dataset, origins: Origins) -> bool:
    """Whether a dataset has the run's builds, and any subset of them that the run was on."""
    return all(
        (build := dataset.suites.get(suite))
        and build.fingerprint == origin.fingerprint
        and origin.subset in ("", *build.configs)
        for suite, origin in origins.items()
    )


def _refuse_other_builds(run: Run, origins: Origins, named: Sequence[Dataset]) -> None:
    """A dataset that the user named must be the run's build, or the same questions in another appearance."""
    for suite, origin in origins.items():
        builds = [dataset.suites[suite] for dataset in named if suite in dataset.suites]
        is_same = any(build.fingerprint == origin.fingerprint for build in builds)
        is_restyled = any(
            build.questions_id == origin.questions_id and build.appearance != origin.appearance for build in builds
        )
        # A shipped subset may have been painted by other libraries than the user's own build of the same recipe.
        is_its_subset = origin.subset and any(build.questions_id == origin.questions_id for build in builds)
        if builds and not (is_same or is_restyled or is_its_subset):
            raise VGCureError(
                f"{run.name} was run on another build of the dataset (fingerprint {origin.fingerprint}, then at "
                f"{origin.dataset}) than {named[0].location} ({builds[0].fingerprint}); give --dataset that build."
            )


def _dataset_of_log(run: Run, origins: Origins, named: Sequence[Dataset], is_named: bool) -> Dataset | None:
    """The build that a log came from: one that the user named, or else the one at the path that it records."""
    if found := next((dataset for dataset in named if _is_the_build(dataset, origins)), None):
        return found
    recorded = next(iter(origins.values())).dataset
    # A default dataset that merely lies here says nothing against a run that was made on another folder.
    _refuse_other_builds(run, origins, [dataset for dataset in named if is_named or dataset.address == recorded])
    with suppress(VGCureError):
        if Path(recorded).is_dir() and _is_the_build(dataset := Dataset.open(recorded), origins):
            return dataset
    return None


def _origins_of(entries: Iterable[Entry]) -> list[Origin]:
    return list(dict.fromkeys(entry.origin for entry in entries if entry.origin))


def _by_suite(found: Iterable[Origin]) -> Origins:
    return {_suite_of(origin.config): origin for origin in found}


def _describe(run: Run, found: Sequence[Origin]) -> None:
    """Fill in what its rows' origins say of a run."""
    origins = _by_suite(found)
    run.condition = Condition(found[0].input, found[0].prompt, found[0].zoom)
    run.appearance = max(origin.appearance for origin in found)
    run.fingerprints = {suite: origins[suite].fingerprint for suite in sorted(origins)}
    run.task_versions = {origin.config: origin.task_version for origin in found}
    run.vgcure_versions = sorted({origin.vgcure_version for origin in found})
    # An import's log that names no prompts is from before there was a choice.
    run.imported = {suite: origins[suite].prompts_by or OURS for suite in _imported_suites(run)}


def _match_log(run: Run, entries: Entries, named: Sequence[Dataset], is_named: bool) -> None:
    """A log has its rows, and says which build they are from."""
    found = _origins_of(entries.values())
    _describe(run, found)
    run.dataset = _dataset_of_log(run, _by_suite(found), named, is_named)
    if not run.dataset:
        run.subsets = _logged_subsets(entries.values())


def _logged_subsets(entries: Iterable[Entry]) -> dict[str, Mapping[str, int]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for origin in (entry.origin for entry in entries):
        if origin and origin.subset:
            counts[origin.subset][origin.config] += 1
    return dict(counts)


def _other_names(answered: Iterable[Answered]) -> str:
    """The ``--names`` of another build, if most of the lists of nodes have its names and none of the picture's."""
    lists = list(islice((pair for pair in answered if pair.row["answer_type"] == "nodes" and pair.row["graph"]), 200))
    words = [set(re.findall(r"\w+", without_reasoning(replies[0].text or ""))) for _, replies in lists]
    strangers = [own for own, (row, _) in zip(words, lists, strict=True) if own.isdisjoint(_nodes(row))]
    for naming, make in NAMINGS.items():
        used = [own.intersection(make(len(WORDS), seeded(naming))) for own in strangers]
        # With a few different names, as "I" or "A" may be only a word.
        if 2 * sum(map(bool, used)) > len(lists) and len(set().union(*used)) >= 3:
            return naming
    return ""


def _nodes(row: Row) -> list[str]:
    return graph["nodes"] if (graph := drawn(row)) else []


def _match_ids(run: Run, entries: Entries, named: Sequence[Dataset], pool: Pool) -> None:
    """Bare ids are looked up in whichever dataset has the most of them."""
    if not named:
        from ...dataset.building.cached import find_dataset  # slow to import

        named = [find_dataset(None, ids=list(filter(OUR_ID.fullmatch, entries)))]
    asked = set(map(config_of, entries))
    configs = [config for config in registry.tasks() if config in asked]

    def known(dataset: Dataset) -> dict[str, Row]:
        rows = (row for config in configs if config in dataset.files for row in pool.of_config(dataset, config))
        return {row["id"]: row for row in rows if row["id"] in entries}

    matches = [(known(dataset), dataset) for dataset in named]
    rows, dataset = max(matches, key=lambda pair: len(pair[0]))
    # Builds in other styles share their ids, and may call the nodes by other names.
    others = [found for found, _ in matches if found is not rows]
    if any(found[name] != rows[name] for found in others for name in found.keys() & rows.keys()):
        raise VGCureError(f"The ids in {run.name} fit several datasets; give one --dataset for each run, in order.")
    run.unknown = [name for name in entries if name not in rows]
    foreign = [name for name in run.unknown if OUR_ID.fullmatch(name) and config_of(name) in configs]
    if not rows or len(foreign) > max(2, len(entries) // 10):
        raise VGCureError(
            f"{len(run.unknown):,} of the {len(entries):,} ids in {run.name}, such as {run.unknown[0]!r}, are not in "
            f"{dataset.location}: it was run on another build of the dataset; give --dataset that build."
        )
    run.dataset = dataset
    run.answered = {name: Answered(row, entries[name].replies) for name, row in rows.items()}
    run.other_names = _other_names(run.answered.values())
    suites = sorted({_suite_of(config) for config in configs if config in dataset.files})
    run.fingerprints = {suite: dataset.suites[suite].fingerprint for suite in suites}
    run.appearance = max((record.appearance for record in dataset.suites.values()), default="")
    run.imported = {suite: dataset.suites[suite].prompts_by for suite in _imported_suites(run)}


def _match_predictions(run: Run, entries: Entries, named: Sequence[Dataset]) -> None:
    """The authors' files have every row, answered or not, but only some of a graph's rows have its sizes."""
    if not run.answered:
        raise VGCureError(
            f"{run.name} has the release's questions but no predictions; give the files that their script wrote."
        )
    sized = {entry.row["graph_id"]: entry.row for entry in entries.values() if entry.row and "num_nodes" in entry.row}
    for row, _ in run.answered.values():
        if known := sized.get(row["graph_id"]):
            nodes, edges = known["num_nodes"], known["num_edges"]
            row.update({"num_nodes": nodes, "num_edges": edges, "avg_degree": 2 * edges / nodes})
    suite = _suite_of(config_of(next(iter(entries))))
    run.missing = dict(Counter(config_of(name) for name in entries if name not in run.answered))
    run.dataset = next((d for d in named if suite in d.suites and d.suites[suite].imported), None)
    run.imported = dict.fromkeys(_imported_suites(run), AUTHORS)


def _quiz_datasets(run: Run, found: Sequence[Origin], named: Sequence[Dataset], is_named: bool) -> Iterator[Dataset]:
    """Where a quiz's rows may be: in the user's datasets, where they were when it was written, or in the cache."""
    yield from named
    if is_named:
        _refuse_other_builds(run, _by_suite(found), named)
    for recorded in dict.fromkeys(origin.dataset for origin in found):
        with suppress(VGCureError):
            if os.path.isdir(os.path.expanduser(recorded)):
                yield Dataset.open(recorded)
    from ...dataset.building.cached import Wanted, cached_dataset, default_questions_id  # slow to import

    wanted = {Wanted(_suite_of(origin.config), origin.subset or origin.config): origin for origin in found}
    if all(rows.is_shipped or one.questions_id == default_questions_id(rows.suite) for rows, one in wanted.items()):
        yield cached_dataset(wanted)


def _rows_as_asked(dataset: Dataset, found: Sequence[Origin], pool: Pool) -> dict[str, Row]:
    """A dataset's rows of some origins' configs, by ``quiz_id``. It has none if its pictures look different."""
    if any(one.config not in dataset.files or dataset.record(one.config).appearance != one.appearance for one in found):
        return {}
    return {quiz_id(row["id"]): row for one in found for row in pool.of_config(dataset, one.config)}


def _match_quiz(run: Run, entries: Sequence[Entry], named: Sequence[Dataset], pool: Pool, is_named: bool) -> None:
    """A quiz's file has no rows, as they hold the answers, so a dataset must have them all."""
    found, asked = _origins_of(entries), {entry.id for entry in entries}
    for dataset in _quiz_datasets(run, found, named, is_named):
        if asked <= (rows := _rows_as_asked(dataset, found, pool)).keys():
            run.dataset = dataset
            quiz_replies.pool_people(run, entries, rows)
            _describe(run, found)
            return
    raise VGCureError(
        f"The answers to this quiz are in the dataset that it was written from, then at {found[0].dataset}; "
        "give --dataset that build."
    )


def _imported_suites(run: Run) -> list[str]:
    """The suites of which the run has the authors' own rows, which have no edge lists."""
    return sorted({_suite_of(config_of(name)) for name, (row, _) in run.answered.items() if row.get("graph") is None})


def _is_on_subset(run: Run, dataset: Dataset, subset: str, answered: Counter[str], is_logged: bool) -> bool:
    """Whether the run has only the subset's rows of those tasks, and either has most of them or was logged as on it."""
    ids = dataset.subset_ids(subset)
    of_its_tasks = sum(answered[config] for config in ids)
    in_subset = sum(len(own & run.answered.keys()) for own in ids.values())
    is_most = 2 * in_subset > sum(len(own) for config, own in ids.items() if config in answered)
    is_whole_dataset = all(len(own) == dataset.full_count(config) for config, own in ids.items())
    return (is_logged or is_most) and in_subset == of_its_tasks and not is_whole_dataset


def _count_missing(run: Run, dataset: Dataset, logged_subsets: Container[str]) -> None:
    answered = Counter(map(config_of, run.answered))
    wanted = {config: dataset.full_count(config) for config in answered}
    for subset in registry.subsets():
        if subset in dataset.files and _is_on_subset(run, dataset, subset, answered, subset in logged_subsets):
            run.subsets[subset] = {config: len(ids) for config, ids in dataset.subset_ids(subset).items()}
            wanted |= run.subsets[subset]
    run.missing = {config: wanted[config] - count for config, count in answered.items()}


def _latest(entries: Sequence[Entry]) -> Entries:
    """Each row's last entry, unless that would put a failed request in the place of a reply."""
    latest: dict[str, Entry] = {}
    for entry in entries:
        if entry.id not in latest or entry.arrived or not latest[entry.id].arrived:
            latest[entry.id] = entry
    every = [reply for entry in latest.values() for reply in entry.replies]
    if (with_marks := with_opened_thoughts(every)) == every:
        return latest
    marked = iter(with_marks)
    for name, entry in latest.items():
        if (replies := tuple(islice(marked, len(entry.replies)))) != entry.replies:
            latest[name] = entry._replace(replies=replies)
    return latest


def _sent(files: Sequence[ReplyFile]) -> dict[str, object]:
    values: dict[str, list[object]] = defaultdict(list)
    for name, value in (pair for file in files for pair in file.sent.items()):
        if value not in values[name]:
            values[name].append(value)
    return {name: each if len(each) > 1 else each[0] for name, each in values.items()}


def matched_run(model: str, files: Sequence[ReplyFile], named: Sequence[Dataset], pool: Pool, is_named: bool) -> Run:
    """The run that some files make up. ``named`` are the datasets that the user gave, or else the default one."""
    run = Run(
        model,
        model,
        files[0].setting,
        max(file.date for file in files),
        harness_version=", ".join(sorted({file.harness_version for file in files})),
        sent=_sent(files),
        notes=[note for file in files for note in file.notes],
        condition=files[0].condition,
    )
    every = [entry for file in files for entry in file.entries]
    if run.setting.harness == quiz_replies.HARNESS:
        _match_quiz(run, every, named, pool, is_named)
        return run
    entries = _latest(every)
    run.duplicates = len(every) - len(entries)
    run.answered = {name: Answered(e.row, e.replies) for name, e in entries.items() if e.row and e.replies}
    first = files[0].entries[0]
    if first.origin:
        _match_log(run, entries, named, is_named)
    elif first.row:
        _match_predictions(run, entries, named)
        return run
    else:
        _match_ids(run, entries, named if is_named else [], pool)
    if run.dataset:
        _count_missing(run, run.dataset, _logged_subsets(entries.values()))
    elif wanted := {config: count for file in files for config, count in file.row_counts.items()}:
        answered = Counter(map(config_of, run.answered))
        run.missing = {config: max(0, count - answered[config]) for config, count in wanted.items()}
        run.subsets = dict.fromkeys(run.subsets, wanted)
        run.notes.append("Its dataset is not at hand, so pictures are not shown.")
    else:
        run.notes.append("Its dataset is not at hand, so missing rows are not counted and pictures are not shown.")
    return run
