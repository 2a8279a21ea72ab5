"""The public functions that work on whole datasets.

Each imports its machinery when it is called, so that scoring one reply does not cost the import of Arrow.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from operator import index
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, TypeAlias

from .core import Condition, Options, Recipe, registry
from .core.support.errors import VGCureError

if TYPE_CHECKING:
    import datasets
    from transformers import PreTrainedModel, ProcessorMixin

    from .analysis.results_api import Results
    from .evaluation.in_process import Function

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
        dataset: A folder or a Hub id. The default is found as for ``evaluate``.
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


def problems(
    tasks: str | Iterable[str],
    *,
    seed: int = 0,
    levels: Iterable[int] | None = None,
    prompt: str = "direct",
    chat: bool = True,
    **options: object,
) -> "datasets.IterableDataset":
    """An endless stream of training rows, made in memory. None has a graph that a test split could have.

    Args:
        tasks: Tasks, configs, groups or suites that have a training split, in a list or joined by commas.
        seed: The same seed gives the same rows in the same order.
        levels: The ladder's rungs, the primer's steps or the sizes of algorithms. The default is all of them.
        prompt: ``direct``, or ``reason``, which asks for reasoning and then a last line with the answer.
        chat: Whether ``prompt`` is a list of chat messages, with the answer as ``completion``, as TRL takes them.
        **options: The suites' own options, as for ``build``. VGCure's structures are the synthetic ones by default.

    Returns:
        Rows with the usual columns and RGB pictures. Those about one graph come together. Data-loader workers, and
        processes under ``datasets.distributed.split_dataset_by_node``, each get different rows.

    Raises:
        VGCureError: If a task has no training split, or a level does not exist.

    Examples:
        >>> row = next(iter(problems("primer_neighbors", levels=[2])))
        >>> row["variant"], row["image"].size, score(row, row["answer"]).value
        ('step_2', (224, 224), 1.0)
    """
    from .training.stream import Stream

    return Stream.of(tasks, index(seed), levels, prompt, **options).as_dataset(chat)


def evaluate(
    model: "str | Path | Function | PreTrainedModel | tuple[PreTrainedModel, ProcessorMixin]",
    tasks: str | Iterable[str] = "vgcure_quick",
    *,
    dataset: str | Path | None = None,
    out: str | Path | None = None,
    processor: "ProcessorMixin | None" = None,
    base_url: str | None = None,
    input: str | None = None,
    prompt: str | None = None,
    zoom: int = 0,
    max_tokens: int | None = None,
    budget: int | None = None,
    limit: int | None = None,
    option: Mapping[str, object] | None = None,
    dry_run: bool = False,
    verbose: bool = False,
    **options: object,
) -> "Results":
    """Run a model and score it, as ``vgcure eval`` does.

    Args:
        model: What ``vgcure eval`` takes; a function of an RGB picture (or None) and a prompt, which returns the
            reply; or a transformers model that is already loaded.
        tasks: The tasks and groups to run, in a list or joined by commas.
        dataset: A folder or a Hub id. The default is ``VGCURE_DATASET``, else ``./vgcure``, else the default rows.
        out: The folder for the log and the report. The default is ``runs/NAME`` for a model that is given by its name.
            Of a function or a loaded model, nothing is saved by default.
        processor: That of a loaded model. The two may also be given as a pair.
        base_url: An OpenAI-compatible server, up to ``/v1``.
        input: What the model is given: ``image`` (the default), ``text``, ``both`` or ``none``.
        prompt: ``direct`` (the default), or ``reason``.
        zoom: How many times a model behind an API may crop the picture.
        max_tokens: The most tokens for one reply.
        budget: The most tokens for the whole call, for a model behind an API.
        limit: The most rows of each task.
        option: The model's settings by name, as ``--option`` gives them.
        dry_run: Whether only to print what the run would cost. The results are then empty.
        verbose: Whether to print the cost and the scores, as the command does.
        **options: More of the model's settings, such as ``reasoning_effort="low"``.

    Returns:
        The run's scores, as ``results`` gives them.

    Raises:
        VGCureError: On bad input, or if a request failed in a run that is saved. The same call then goes on.

    Examples:
        >>> folder = build("vgcure", "tiny", structures="er", graphs=2, jobs=1, progress=False)
        >>> evaluate(lambda picture, prompt: "True", "vgcure_dc_fc", dataset=folder).metrics()["DC_fc/accuracy"]
        0.5
    """
    from .analysis import evaluating
    from .analysis.results_api import Results
    from .evaluation.harnesses import api_harness, in_process_harness, is_behind_an_api
    from .evaluation.requests import Requests
    from .evaluation.running import Command, default_folder

    given, processor = model if isinstance(model, tuple) else (model, processor)
    given = str(given) if isinstance(given, Path) else given
    is_api = is_behind_an_api(given, base_url)
    if not is_api and (zoom or budget or base_url):
        raise VGCureError("--zoom and --budget need an API; serve the weights, as with vLLM, and give --base-url.")
    for name, value, least in (
        ("zoom", zoom, 0),
        ("max_tokens", max_tokens, 1),
        ("budget", budget, 1),
        ("limit", limit, 1),
    ):
        if value is not None and not (isinstance(value, Integral) and value >= least):
            raise VGCureError(f"{name} is {value}; give a whole number from {least}.")
    settings = {**(option or {}), **options} | ({"max_tokens": max_tokens} if max_tokens else {})
    names = [name.strip() for name in (tasks.split(",") if isinstance(tasks, str) else tasks)]
    condition = Condition.from_environment(input, prompt, zoom)
    requests = Requests.named(names, str(dataset) if dataset else None, condition).limited(limit)
    if is_api:
        harness = api_harness(str(given), base_url, requests, settings, budget)
    else:
        harness = in_process_harness(given, processor, requests, settings)
    out = out or (default_folder(harness.name, zoom) if isinstance(given, str) else None)
    with TemporaryDirectory() as scratch:
        command = Command(harness, requests, Path(out or scratch))
        if dry_run:
            evaluating.plan(command, show=True)
            return Results([])
        return evaluating.run(command, is_kept=bool(out), show=verbose)


def results(
    runs: Runs,
    dataset: str | Path | Sequence[str | Path] | None = None,
    *,
    names: Sequence[str] | None = None,
    protocol: str = "standard",
    skip_contradicted: bool = False,
    reply_column: str | None = None,
    rank_by: str | None = None,
    against: str | None = None,
) -> "Results":
    """Score runs, as ``vgcure score`` and ``vgcure report`` do.

    Args:
        runs: A path that ``vgcure score`` takes, or several; or each run's name with its path or its replies. Replies
            are by row id. Each is a text, an API's whole response, None if the request failed, or
            ``{"response": text, "cut_off": True}``.
        dataset: A folder or a Hub id, or one for each run. The default is found as for ``evaluate``.
        names: A name for each run, if ``runs`` gives none.
        protocol: ``standard``, or ``released`` for the arithmetic of the VGCure authors' scorer.
        skip_contradicted: Whether to leave out the authors' claims whose labels are contradicted.
        reply_column: The column or key that has the replies, if that is not plain from a file.
        rank_by: A column of the leaderboard, a group or a task. The default is the level.
        against: The name of the run that the others' differences are from. The default is the best.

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
        return Results(score_runs(unscored, protocol, skip_contradicted), rank_by, against)
