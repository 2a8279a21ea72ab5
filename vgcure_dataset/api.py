"""The public functions that work on whole datasets.

Each imports its machinery when it is called, so that scoring one reply does not cost the import of Arrow.
"""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from operator import index
from pathlib import Path
from typing import TYPE_CHECKING, SupportsIndex, TypeAlias

from .errors import VGCureError

if TYPE_CHECKING:
    import datasets
    import networkx as nx

    from .report.results import Results

Graphs: TypeAlias = "str | Path | nx.Graph | Iterable[str | Path | nx.Graph]"
Runs: TypeAlias = "str | Path | Iterable[str | Path] | Mapping[str, str | Path | Mapping[str, object]]"
Loaded: TypeAlias = "datasets.Dataset | datasets.DatasetDict | datasets.IterableDataset | datasets.IterableDatasetDict"


def build(
    suites: "str | Sequence[str] | Graphs" = "vgcure",
    out: str | Path = "vgcure",
    *,
    seed: int = 0,
    graphs: "int | Graphs | None" = None,
    split: str | None = None,
    structures: str | Sequence[str] | None = None,
    jobs: int | None = None,
    sources: str | Path | None = None,
    style: str = "default",
    layout: str = "force",
    names: str = "default",
    nodes: str | int | Sequence[int] | None = None,
    font: str | Path | None = None,
    wording: str | Path | None = None,
    reverb: bool = False,
    from_graphs: "Graphs | None" = None,
    directed: bool | None = None,
    header: bool | None = None,
    columns: str | Sequence[str] | None = None,
    encoding: str | None = None,
    keep_names: bool = False,
    progress: bool = True,
    **options: object,
) -> Path:
    """Build suites into a dataset folder, keeping the other suites that it holds.

    Args:
        suites: A suite's name, several, or ``"all"``. Networkx graphs here stand for ``from_graphs``.
        out: The dataset folder.
        seed: The same seed and options give the same files.
        graphs: The size: for VGCure, graphs for each structure and direction, or samples of a large graph of your
            own. The default is each suite's usual size. Networkx graphs here stand for ``from_graphs``.
        split: ``"train"`` gives VGCure's, the ladder's or twins' tasks on graphs that no test build holds, beside any
            test rows. The default is each suite's own split.
        structures: VGCure's structures: ``"synthetic"``, ``"real"``, or names such as ``["er", "dblp"]``.
        jobs: Worker processes. The default is every core.
        sources: A folder of the real sources, in place of downloads.
        style: How VGCure is drawn: ``default``, ``paper``, ``filled``, ``boxes`` or ``dark``.
        layout: How VGCure is laid out: ``force``, ``layered``, ``circular`` or ``radial``.
        names: What VGCure's nodes are called: ``default`` (E1, E2, ...), ``letters`` or ``words``.
        nodes: VGCure's node counts, from 4 to 100: a number, ``(low, high)`` or ``"low-high"``.
        font: A TrueType or OpenType file for VGCure's text.
        wording: A YAML file that replaces entries of the suites' wording files.
        reverb: Whether VKG-QA also draws on ReVerb45K, whose licence is unconfirmed.
        from_graphs: Your own graphs, in place of VGCure's structures: a file or a networkx graph, or several.
        directed: How to read the edges of your graphs, if their files do not say.
        header: Whether your edge lists start with column names, if that is not plain.
        columns: Your files' source, relation and target, or source and target: headings, or numbers from 1.
        encoding: Your files' encoding, if it is not UTF-8, UTF-16, UTF-32 or Windows-1252.
        keep_names: Whether to draw your graphs' own names.
        progress: Whether to show progress on standard error.
        **options: Any options of suites from other packages.

    Returns:
        The absolute path of the folder.

    Raises:
        VGCureError: On bad input. Any earlier dataset is left as it was.

    Examples:
        >>> folder = build("vgcure", "tiny", structures="er", graphs=1, jobs=1, progress=False)
        >>> (folder / "README.md").is_file()
        True
    """
    from .building.build import build_suites, chosen_suites

    listed = list(suites) if isinstance(suites, Iterable) and not _is_one(suites) else [suites]
    suite_names = [name for name in listed if isinstance(name, str)]
    if len(suite_names) < len(listed):
        suite_names, from_graphs = [], listed
    if graphs is not None and not isinstance(graphs, SupportsIndex):
        graphs, from_graphs = None, graphs
    named: dict[str, object] = {
        "structures": structures,
        "nodes": nodes,
        "style": style,
        "layout": layout,
        "names": names,
        "font": font,
        "reverb": reverb,
        "from_graphs": from_graphs,
        "directed": directed,
        "header": header,
        "columns": columns,
        "encoding": encoding,
        "keep_names": keep_names,
    }
    given = {name: value for name, value in named.items() if not _is_default(name, value)} | options
    chosen = chosen_suites(suite_names, split)
    if not any("structures" in suite.options.keywords() for suite in chosen):
        given.pop("structures", None)  # it is given to avoid downloads, and other suites never make those
    return build_suites(
        chosen,
        out,
        given,
        seed=index(seed),
        graphs=None if graphs is None else index(graphs),
        split=split,
        wording=wording,
        sources=sources,
        jobs=None if jobs is None else index(jobs),
        verbose=progress,
    )


def _is_one(value: object) -> bool:
    """A name or a networkx graph is one thing, though it can be iterated."""
    return isinstance(value, str) or hasattr(value, "edges")


def _is_default(keyword: str, value: object) -> bool:
    default = inspect.signature(build).parameters[keyword].default
    return value is None if default is None else value == default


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
    from .store.dataset import Dataset

    return Dataset.open(dataset).load(config, **options)


def results(
    runs: Runs,
    dataset: str | Path | Sequence[str | Path] | None = None,
    *,
    names: Sequence[str] | None = None,
    protocol: str = "standard",
    skip_contradicted: bool = False,
) -> "Results":
    """Score runs, as ``vgcure score`` and ``vgcure report`` do.

    Args:
        runs: A path that ``vgcure score`` takes, or several; or each run's name with its path or its replies. Replies
            are by row id. Each is a text, None if the request failed, or ``{"response": text, "cut_off": True}``.
        dataset: A folder or a Hub id, or one for each run. The default is ``VGCURE_DATASET``, else ``./vgcure``.
        names: A name for each run, if ``runs`` gives none.
        protocol: ``standard``, or ``released`` for the arithmetic of the VGCure authors' scorer.
        skip_contradicted: Whether to leave out the authors' claims whose labels are contradicted.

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
    from .analysis.runs import Source, source_of
    from .report.results import Results

    sources: list[Source]
    if isinstance(runs, Mapping):
        sources, names = [source_of(str(name), run) for name, run in runs.items()], names or list(map(str, runs))
    else:
        sources = [Path(runs)] if isinstance(runs, str | Path) else list(map(Path, runs))
    if not sources:
        raise VGCureError("There are no runs; give a path, or each run's name with its replies by id.")
    datasets = [dataset] if isinstance(dataset, str | Path) else dataset or []
    return Results.read(sources, datasets, names or [], protocol, skip_contradicted)
