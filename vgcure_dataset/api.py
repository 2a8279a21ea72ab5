"""The public functions that work on whole datasets.

Each imports its machinery when it is called, so that scoring one reply does not cost the import of Arrow.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from operator import index
from pathlib import Path
from typing import TYPE_CHECKING, SupportsIndex, TypeAlias

from .core import Options, Recipe, registry
from .core.support.errors import VGCureError

if TYPE_CHECKING:
    import datasets
    import networkx as nx

    from .analysis.results_api import Results

Graphs: TypeAlias = "str | Path | nx.Graph | Iterable[str | Path | nx.Graph]"
Runs: TypeAlias = "str | Path | Iterable[str | Path] | Mapping[str, str | Path | Mapping[str, object]]"
Loaded: TypeAlias = "datasets.Dataset | datasets.DatasetDict | datasets.IterableDataset | datasets.IterableDatasetDict"


def build(
    suites: "str | Sequence[str] | Graphs" = (),
    out: str | Path = "vgcure",
    *,
    seed: int = 0,
    graphs: "int | Graphs | None" = None,
    split: str | None = None,
    structures: str | Sequence[str] | None = None,
    jobs: int | None = None,
    sources: str | Path | None = None,
    style: str | None = None,
    layout: str | None = None,
    names: str | None = None,
    nodes: str | int | Sequence[int] | None = None,
    font: str | Path | None = None,
    wording: str | Path | None = None,
    reverb: bool | None = None,
    rungs: str | int | Iterable[int] | None = None,
    from_graphs: "Graphs | None" = None,
    pictures: str | Path | None = None,
    directed: bool | None = None,
    header: bool | None = None,
    columns: str | Sequence[str] | None = None,
    encoding: str | None = None,
    keep_names: bool | None = None,
    progress: bool = True,
    **options: object,
) -> Path:
    """Build suites into a dataset folder, keeping the other suites that it holds.

    Args:
        suites: A suite's name, several, or ``"all"`` for those that draw their own pictures. The default is VGCure,
            unless ``pictures`` is given. Networkx graphs here stand for ``from_graphs``.
        out: The dataset folder.
        seed: The same seed and options give the same files.
        graphs: The size: for VGCure, graphs for each structure and direction, or samples of a large graph of your
            own. The default is each suite's usual size. Networkx graphs here stand for ``from_graphs``.
        split: ``"train"`` or ``"validation"`` gives VGCure's, the ladder's or twins' tasks on graphs that no test build
            holds, beside any rows of other splits. The default is each suite's own split.
        structures: VGCure's structures: ``"synthetic"``, ``"real"``, or names such as ``["er", "dblp"]``.
        jobs: Worker processes. The default is every core.
        sources: A folder of the real sources, in place of downloads.
        style: How VGCure is drawn: ``default``, ``paper``, ``filled``, ``boxes`` or ``dark``.
        layout: How VGCure is laid out: ``force`` (the default), ``layered``, ``circular`` or ``radial``.
        names: What VGCure's nodes are called: ``default`` (E1, E2, ...), ``letters`` or ``words``.
        nodes: VGCure's node counts, from 4 to 100: a number, ``(low, high)`` or ``"low-high"``.
        font: A TrueType or OpenType file for VGCure's text.
        wording: A YAML file that replaces entries of the suites' wording files.
        reverb: Whether VKG-QA also draws on ReVerb45K, whose licence is unconfirmed.
        rungs: The ladder's rungs to build, such as ``"1-3"`` or ``[1, 2, 5]``.
        from_graphs: Your own graphs, in place of VGCure's structures: a file or a networkx graph, or several.
        pictures: A folder of your own pictures, each with a graph file of the same stem, for the suite ``pictures``.
        directed: How to read the edges of your graphs, if their files do not say.
        header: Whether your edge lists start with column names, if that is not plain.
        columns: Your files' source, relation and target, or source and target: headings, or numbers from 1.
        encoding: Your files' encoding, if it is not UTF-8, UTF-16, UTF-32 or Windows-1252.
        keep_names: Whether to draw your graphs' own names.
        progress: Whether to show progress on standard error.
        **options: Any options of suites from other packages. One may share a name with VGCure's, such as ``layout``.

    Returns:
        The absolute path of the folder.

    Raises:
        VGCureError: On bad input. Any earlier dataset is left as it was.

    Examples:
        >>> folder = build("vgcure", "tiny", structures="er", graphs=1, jobs=1, progress=False)
        >>> (folder / "README.md").is_file()
        True
    """
    # This comes first, while the only local names are the parameters.
    keywords = {name: value for name, value in locals().items() if value is not None and name != "options"}
    from .core.support.workers import Workers
    from .dataset.building.build import RESERVED, build_suites, chosen_suites

    listed = list(suites) if isinstance(suites, Iterable) and not _is_one(suites) else [suites]
    suite_names = [name for name in listed if isinstance(name, str)]
    if len(suite_names) < len(listed):
        suite_names, keywords["from_graphs"] = [], listed
    if graphs is not None and not isinstance(graphs, SupportsIndex):
        graphs, keywords["from_graphs"] = None, graphs
    given = {name: value for name, value in keywords.items() if name not in RESERVED} | options
    suite_names = suite_names or [name for name in given if name in registry.suites()]  # an option may name its suite
    chosen, words = chosen_suites(suite_names, split), registry.wording().changed_by(wording)
    size = None if graphs is None else index(graphs)
    common = Recipe(Options(), words, index(seed), size, verbose=progress)
    common = replace(common, for_training=split in ("train", "validation"), for_validation=split == "validation")
    return build_suites(chosen, out, given, common, sources, Workers(None if jobs is None else index(jobs)))


def _is_one(value: object) -> bool:
    """A name or a networkx graph is one thing, though it can be iterated."""
    return isinstance(value, str) or hasattr(value, "edges")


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
    from .dataset.store.dataset import Dataset

    return Dataset.open(dataset).load(config, **options)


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
    from .analysis.results_api import Results
    from .analysis.runs.gather import Source, source_of

    sources: list[Source]
    if isinstance(runs, Mapping):
        sources, names = [source_of(str(name), run) for name, run in runs.items()], names or list(map(str, runs))
    else:
        sources = [Path(runs)] if isinstance(runs, str | Path) else list(map(Path, runs))
    if not sources:
        raise VGCureError("There are no runs; give a path, or each run's name with its replies by id.")
    datasets = [dataset] if isinstance(dataset, str | Path) else dataset or []
    return Results.read(sources, datasets, names or [], protocol, skip_contradicted, reply_column, rank_by)
