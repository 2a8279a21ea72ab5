"""The public functions that work on whole datasets.

Each imports its machinery when it is called, so that scoring one reply does not cost the import of Arrow.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from operator import index
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from .core import Options, Recipe, registry
from .core.support.errors import VGCureError

if TYPE_CHECKING:
    import datasets

    from .analysis.results_api import Results

Runs: TypeAlias = "str | Path | Iterable[str | Path] | Mapping[str, str | Path | Mapping[str, object]]"
Loaded: TypeAlias = "datasets.Dataset | datasets.DatasetDict | datasets.IterableDataset | datasets.IterableDatasetDict"


def build(
    suites: str | Iterable[str] = (),
    out: str | Path = "vgcure",
    *,
    seed: int = 0,
    graphs: int | None = None,
    split: str | None = None,
    jobs: int | None = None,
    sources: str | Path | None = None,
    wording: str | Path | None = None,
    progress: bool = True,
    **options: object,
) -> Path:
    """Build suites into a dataset folder, keeping the other suites that it holds.

    Args:
        suites: A suite's name, several, or ``"all"`` for those that draw their own pictures. The default is VGCure,
            unless ``pictures`` is given.
        out: The dataset folder.
        seed: The same seed and options give the same files.
        graphs: The size: for VGCure, graphs for each structure and direction, or samples of a large graph of your
            own. The default is each suite's usual size.
        split: ``"train"`` or ``"validation"`` gives a suite's tasks on graphs that no test build holds, beside any
            rows of other splits. The default is each suite's own split.
        jobs: Worker processes. The default is every core.
        sources: A folder of the real sources, in place of downloads.
        wording: A YAML file that replaces entries of the suites' wording files.
        progress: Whether to show progress on standard error.
        **options: The suites' own options, named as ``vgcure build --help`` has them, such as ``style="dark"`` or
            ``keep_names=True``. ``--from`` is ``from_graphs``, which also takes networkx graphs.

    Returns:
        The absolute path of the folder.

    Raises:
        VGCureError: On bad input. Any earlier dataset is left as it was.

    Examples:
        >>> folder = build("vgcure", "tiny", structures="er", graphs=1, jobs=1, progress=False)
        >>> (folder / "README.md").is_file()
        True
    """
    from .core.support.workers import Workers
    from .dataset.building.build import build_suites, chosen_suites

    given = {name: value for name, value in options.items() if value is not None}
    names = [suites] if isinstance(suites, str) else list(suites)
    if (
        not all(isinstance(name, str) for name in names)
        or hasattr(suites, "edges")
        or not isinstance(graphs or 0, Integral)
    ):
        raise VGCureError("suites takes names, and graphs a number; give your own graphs as from_graphs.")
    names = names or [name for name in given if name in registry.suites()]  # an option may name its suite
    size = None if graphs is None else index(graphs)
    common = Recipe(Options(), registry.wording().changed_by(wording), index(seed), size, verbose=progress)
    common = replace(common, for_training=split in ("train", "validation"), for_validation=split == "validation")
    workers = Workers(None if jobs is None else index(jobs))
    return build_suites(chosen_suites(names, split), out, given, common, sources, workers)


def load(config: str, dataset: str | Path | None = None, **options: object) -> Loaded:
    """Load one config with the ``datasets`` library.

    Args:
        config: Its name, such as ``"NR_fc"``.
        dataset: A folder or a Hub id. The default is ``VGCURE_DATASET``, else ``./vgcure``.
        **options: Passed on to ``datasets.load_dataset``, such as ``split="test"`` and ``streaming=True``.

    Returns:
        What ``datasets.load_dataset`` returns: the rows if ``split`` is given, else a dictionary of splits.

    Raises:
        VGCureError: If there is no such dataset or config.

    Examples:
        >>> folder = build("vgcure", "tiny", structures="star", graphs=1, nodes=5, jobs=1, progress=False)
        >>> row = load("EN_qa", folder, split="test")[0]
        >>> row["question"], row["answer"]
        ('How many edges does this graph have?', '4')
    """
    from .dataset.building.cached import find_configs

    return find_configs(dataset, [config], split=options.get("split")).load(config, **options)


def results(
    runs: Runs,
    dataset: str | Path | Sequence[str | Path] | None = None,
    *,
    names: Sequence[str] | None = None,
    protocol: str = "standard",
    skip_contradicted: bool = False,
    reply_column: str | None = None,
    rank_by: str | None = None,
) -> "Results":
    """Score runs, as ``vgcure score`` and ``vgcure report`` do.

    Args:
        runs: A path that ``vgcure score`` takes, or several; or each run's name with its path or its replies. Replies
            are by row id. Each is a text, an API's whole response, None if the request failed, or
            ``{"response": text, "cut_off": True}``.
        dataset: A folder or a Hub id, or one for each run. The default is ``VGCURE_DATASET``, else ``./vgcure``.
        names: A name for each run, if ``runs`` gives none.
        protocol: ``standard``, or ``released`` for the arithmetic of the VGCure authors' scorer.
        skip_contradicted: Whether to leave out the authors' claims whose labels are contradicted.
        reply_column: The column or key that has the replies, if that is not plain from a file.
        rank_by: A column of the leaderboard, a group or a task. The default is the level, if every run has one.

    Returns:
        The scores: ``.rows`` and ``.summary()`` are pandas tables, and ``.report()`` writes the page.

    Raises:
        VGCureError: If a run cannot be read, or is not of this dataset.

    Examples:
        >>> folder = build("vgcure", "tiny", structures="er", graphs=2, jobs=1, progress=False)
        >>> replies = {row["id"]: "True" for row in load("DC_fc", folder, split="test")}
        >>> scores = results({"yes-sayer": replies}, folder).summary()
        >>> scores[["run", "task", "metric", "value", "n"]].round(2)
                 run   task    metric  value  n
        0  yes-sayer  DC_fc  macro_f1   0.33  8
        1  yes-sayer  DC_fc  accuracy   0.50  8
    """
    from .analysis.results.scored_run import score_runs
    from .analysis.results_api import Results, without_collection
    from .analysis.runs.gather import Source, read_runs, source_of

    sources: list[Source]
    if isinstance(runs, Mapping):
        sources, names = [source_of(str(name), run) for name, run in runs.items()], names or list(map(str, runs))
    else:
        sources = [Path(runs)] if isinstance(runs, str | Path) else list(map(Path, runs))
    if not sources:
        raise VGCureError("There are no runs; give a path, or each run's name with its replies by id.")
    datasets = [dataset] if isinstance(dataset, str | Path) else dataset or []
    with without_collection():
        unscored = read_runs(sources, datasets, names or [], reply_column)
        return Results(score_runs(unscored, protocol, skip_contradicted), rank_by)
