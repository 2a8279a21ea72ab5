"""From options to a committed dataset folder."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from .. import registry
from ..core import Recipe, Suite
from ..errors import VGCureError
from ..graphs.sources import fetch
from ..store.folder import changing
from ..store.manifest import TRAINING
from ..workers import Workers
from . import passes
from .card import render_card

SPARE_BYTES = 2_000_000


def chosen_suites(names: Sequence[str], split: str | None = None) -> list[Suite]:
    """The named suites in the standard order; the default one if none is named."""
    known = registry.suites()
    for name in names:
        if name not in (*known, "all"):
            raise VGCureError(f"Unknown suite {name!r}; choose from {', '.join(known)}, all.")
    if split not in (None, "test", "train"):
        raise VGCureError(f"Unknown --split {split!r}; choose from test, train.")
    able = [name for name, suite in known.items() if split in (None, suite.split) or suite.can_train]
    if unable := [name for name in names if name not in (*able, "all")]:
        raise VGCureError(f"{unable[0]} has no {split} split; leave out --split, or choose from {', '.join(able)}.")
    return [known[name] for name in able if name in names or "all" in names] or [registry.default_suite()]


def _refuse_unused(options: Mapping[str, object], suites: Sequence[Suite]) -> None:
    """An option that no chosen suite obeys would be silently ignored."""
    obeyed = {keyword for suite in suites for keyword in suite.options.keywords()}
    for keyword in (keyword for keyword in options if keyword not in obeyed):
        owners = [suite.name for suite in registry.suites().values() if keyword in suite.options.keywords()]
        if not owners:
            raise VGCureError(f"No suite has an option {keyword!r}; check its spelling, or install its suite.")
        flag = keyword.removesuffix("_graphs").replace("_", "-")
        raise VGCureError(f"--{flag} applies to the {owners[0]} suite only; leave it out, or add that suite.")


def build_suites(
    suites: Sequence[Suite],
    out: str | Path,
    options: Mapping[str, object],
    *,
    seed: int,
    graphs: int | None,
    split: str | None,
    wording: str | Path | None,
    sources: str | Path | None,
    jobs: int | None,
    verbose: bool,
) -> Path:
    """Build suites into the folder ``out``. Each is given those of ``options`` that it obeys."""
    _refuse_unused(options, suites)
    workers = Workers(jobs)
    words = registry.wording().changed_by(wording) if wording else registry.wording()
    recipes = {}
    for suite in suites:
        own = suite.options.parse(**{name: options[name] for name in suite.options.keywords() if name in options})
        recipes[suite.name] = Recipe(
            own, words, seed, graphs, verbose=verbose, for_training=split == "train" and suite.can_train
        )
    folder = fetch([name for suite in suites for name in suite.sources(recipes[suite.name])], sources)
    recipes = {name: replace(recipe, sources=folder) for name, recipe in recipes.items()}

    plans = {suite.name: suite.plan(recipes[suite.name]) for suite in suites}
    space = sum(len(plans[s.name]) * s.bytes_per_job * recipes[s.name].options.growth + SPARE_BYTES for s in suites)
    with changing(out, int(space)) as change:
        records = {}
        with workers:
            for suite in suites:
                recipe = recipes[suite.name]
                chunks = passes.draw(suite, recipe, plans[suite.name], change.staging, workers, verbose)
                revisions = {task.config: task.revision for task in suite.tasks if task.revision}
                recorded = recipe.record() | ({"revisions": revisions} if revisions else {})
                record = passes.write(suite, split or suite.split, chunks, change.staging, workers, verbose, recorded)
                name = suite.name + TRAINING if recipe.for_training else suite.name
                records[name] = replace(record, sources=list(suite.sources(recipe)))
        change.commit(records, lambda manifest: render_card(manifest, change))
    return change.folder
