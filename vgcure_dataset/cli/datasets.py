"""Commands that make, inspect and publish a dataset."""

import json
from collections.abc import Callable
from dataclasses import asdict
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from .. import api
from ..core import registry
from ..core.support.errors import VGCureError, counted
from .arguments import named_values

DatasetArgument = Annotated[
    str | None, Argument(help="A dataset folder or Hub id. Default: VGCURE_DATASET, else ./vgcure.")
]
Jobs = Annotated[int | None, Option(help="Worker processes. Default: every core.")]
Out = Annotated[Path, Option(help="The dataset folder. Other suites in it are kept.")]
BuildFont = Annotated[Path | None, Option(help="The font file, if the dataset was built with one.")]
Wording = Annotated[Path | None, Option(help="A YAML file that replaces some words of the prompts.")]


def _summarise(folder: Path) -> None:
    from ..dataset.store.dataset import Dataset

    for name, record in Dataset.open(folder).builds.items():
        files = [file for file in record.files if file.config in registry.tasks()]
        counts = {key: sum(s[key] for s in record.statistics.values()) for key in ("pictures", "replaced", "left_out")}
        rows, configs = sum(file.rows for file in files), len({file.config for file in files})
        print(
            f"{name}: {counted(rows, 'row')} in {counted(configs, 'config')}, {counted(counts['pictures'], 'picture')} "
            f"({counted(counts['replaced'], 'graph')} replaced, {counts['left_out']:,} left out)"
        )
    print(f"The dataset is in {folder}")


def build(
    suites: Annotated[
        list[str] | None,
        Argument(
            help="Any of vgcure (the default), ladder, twins, primer, algorithms, mcdgraph, vna and vkgqa, or all for "
            "those; also sketches, or a suite that another package adds."
        ),
    ] = None,
    out: Out = Path("vgcure"),
    seed: Annotated[int, Option(help="The same seed and options give the same files.")] = 0,
    graphs: Annotated[
        int | None,
        Option(
            help="The size of the build. It counts graphs for each structure and direction (vgcure), pictures for each "
            "rung, step or size, pairs for each config (twins), graphs for each task, or samples of a large "
            "--from file."
        ),
    ] = None,
    split: Annotated[
        str | None, Option(help="train or validation, which have the same tasks on graphs that no test split holds.")
    ] = None,
    jobs: Jobs = None,
    sources: Annotated[
        Path | None, Option(help="A local copy of the real graphs' sources, to use in place of downloads.")
    ] = None,
    wording: Wording = None,
    option: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="An option of a suite that another package adds; may be repeated."),
    ] = None,
    **flags: Any,
) -> None:
    """Build benchmark suites as a Hugging Face dataset folder."""
    from ..dataset.building.build import RESERVED

    given = {name: value for name, value in flags.items() if value not in (None, [])}
    suites, known = suites or [], (*registry.suites(), "all")
    if "from_graphs" in given:  # an option takes one value, so the files after the first arrive as arguments
        given["from_graphs"] += [Path(word) for word in suites if word not in known]
        suites = [word for word in suites if word in known]
    for name, value in named_values("--option", option).items():
        if name in RESERVED or name in given:
            raise VGCureError(f"--option {name} repeats one of build's own settings; give that by its flag alone.")
        given[name] = value
    common: dict[str, Any] = {
        "seed": seed,
        "graphs": graphs,
        "split": split,
        "jobs": jobs,
        "sources": sources,
        "wording": wording,
    }
    _summarise(api.build(suites, out, **common, **given))


def _with_suite_flags(command: Callable[..., None]) -> Signature:
    """A command's signature, which typer reads, with our suites' flags in place of its last parameter."""
    *parameters, _ = signature(command).parameters.values()
    flags = {name: flag for suite in registry.own_suites() for name, flag in suite.options.flags().items()}
    for name, flag in flags.items():
        declared = Option(None, *filter(None, [flag.spelling]), help=flag.help, metavar=flag.metavar)
        parameters.append(Parameter(name, Parameter.KEYWORD_ONLY, default=declared, annotation=flag.kind | None))
    return Signature(parameters)


build.__signature__ = _with_suite_flags(build)  # type: ignore[attr-defined]


def verify(
    dataset: DatasetArgument = None,
    as_json: Annotated[bool, Option("--json", help="Print the results as JSON.")] = False,
    jobs: Jobs = None,
    font: BuildFont = None,
) -> None:
    """Check every file, answer and picture, and that the text alone gives no answer away."""
    from ..dataset.store.dataset import Dataset
    from ..dataset.verification import verify

    checks = verify(Dataset.open(dataset), jobs=jobs, font=font)
    passed = all(check.passed for check in checks)
    if as_json:
        results = {check.name: {"ok": check.passed} | asdict(check) for check in checks}
        print(json.dumps({"ok": passed, "checks": results}, indent=2))
    else:
        for check in checks:
            print(*check.lines(), sep="\n")
    if not passed:
        failed = ", ".join(check.name for check in checks if not check.passed)
        raise VGCureError(f"These checks failed: {failed}. Build the dataset again, and report a fault that stays.")


def import_release(
    folder: Annotated[Path, Argument(help="The release of VGCure's authors, or of VNA's.")],
    out: Out = Path("vgcure-release"),
    max_side: Annotated[int, Option(help="Shrink pictures to this many pixels a side.")] = 1344,
    keep_originals: Annotated[bool, Option("--keep-originals", help="Do not shrink pictures.")] = False,
    skip_missing: Annotated[bool, Option("--skip-missing", help="Leave out graphs that have no picture.")] = False,
    wording: Wording = None,
    jobs: Jobs = None,
    prompts: Annotated[
        str | None,
        Option(
            metavar="FILE", help="The authors' script or table of prompts, or 'ours'. Default: the folder's, if any."
        ),
    ] = None,
) -> None:
    """Turn a paper's own questions and pictures into a dataset."""
    from ..dataset.building.importing import import_release

    _summarise(import_release(folder, out, None if keep_originals else max_side, skip_missing, wording, jobs, prompts))


def push(
    repo_id: Annotated[str, Argument(help="The dataset repository, as OWNER/NAME.")],
    dataset: Annotated[str | None, Option(help="The dataset folder. Default: VGCURE_DATASET, else ./vgcure.")] = None,
    private: Annotated[bool, Option("--private", help="Create the repository as private.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Verify and list the files, but send nothing.")] = False,
    jobs: Jobs = None,
) -> None:
    """Verify a dataset, upload it to the Hugging Face Hub, and remove stale data files there."""
    from ..dataset.store import hub
    from ..dataset.store.dataset import Dataset
    from ..dataset.verification import verify

    opened = Dataset.open(dataset)
    files = hub.files_to_push(opened, repo_id)
    if not dry_run:
        hub.require_token()
    if failed := [check for check in verify(opened, jobs=jobs) if not check.passed]:
        typer.echo("\n".join(line for check in failed for line in check.lines()), err=True)
        raise VGCureError("The dataset does not pass `vgcure verify`, so nothing was sent; build it again.")
    if dry_run:
        print(*files, sep="\n")
        size = sum(path.stat().st_size for path in files.values()) / 1e6
        print(
            f"Would upload these {len(files)} files ({size:,.1f} MB) to {repo_id}, and remove other data files there."
        )
    else:
        removed = hub.push(opened, repo_id, private)
        print(f"Pushed {len(files)} files to {repo_id}, and removed {len(removed)} stale ones.")
