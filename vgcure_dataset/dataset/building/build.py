"""From options to a committed dataset folder."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ...core import Options, Recipe, Suite, registry
from ...core.support.errors import VGCureError, first_line
from ...core.support.workers import Workers
from ...graphs.sources import fetch
from ..store.folder import changing
from ..store.manifest import ADDED_SPLITS, SuiteRecord, build_name, misrecorded
from .card import render_card
from .passes import Passes, draw

SPARE_BYTES = 2_000_000
# No suite's option can have these names: the keywords that ``build`` keeps for itself, and keys of a recorded recipe.
RESERVED = {"suites", "out", "seed", "graphs", "split", "jobs", "sources", "wording", "progress"}
RESERVED |= {"imported", "revisions"}


def chosen_suites(names: Sequence[str], split: str | None = None) -> list[Suite]:
    """The named suites in the standard order; the default one if none is named."""
    known = registry.suites()
    for name in names:
        if name not in (*known, "all"):
            raise VGCureError(f"Unknown suite {name!r}; install its package, or choose from {', '.join(known)}, all.")
    if split not in (None, "test", *ADDED_SPLITS):
        raise VGCureError(f"Unknown --split {split!r}; choose from test, {', '.join(ADDED_SPLITS)}.")
    able = [name for name, suite in known.items() if split in (None, suite.split) or suite.can_train]
    if unable := [name for name in names if name not in (*able, "all")]:
        raise VGCureError(f"{unable[0]} has no {split} split; leave out --split, or choose from {', '.join(able)}.")
    chosen = [known[name] for name in able if name in names or ("all" in names and known[name].draws)]
    return chosen or [registry.default_suite()]


def refuse_unused(options: Mapping[str, object], suites: Sequence[Suite]) -> None:
    """An option that no chosen suite obeys would be silently ignored. That is harmless only at its default."""
    obeyed = {keyword for suite in suites for keyword in suite.options.keywords()}
    # ``structures`` is given to avoid downloads, and other suites never make those.
    for keyword in (keyword for keyword in options if keyword not in (*obeyed, "structures")):
        owner = next((suite for suite in registry.suites().values() if keyword in suite.options.keywords()), None)
        if not owner:
            raise VGCureError(f"No suite has an option {keyword!r}; check its spelling, or install its suite.")
        if options[keyword] != getattr(owner.options, keyword, None):
            flag = keyword.removesuffix("_graphs").replace("_", "-")
            raise VGCureError(f"--{flag} applies to the {owner.name} suite only; leave it out, or add that suite.")


def own_options(suite: Suite, given: Mapping[str, object]) -> Options:
    """Those of the ``given`` options that a suite obeys. Raises if a card could not record them."""
    with registry.running(suite):
        options = suite.options.parse(**{name: given[name] for name in suite.options.keywords() if name in given})
        recorded = options.record()
    if clashes := [name for name in (*suite.options.keywords(), *recorded) if name in RESERVED] + misrecorded(recorded):
        raise VGCureError(
            f"The suite {suite.name} has an option {clashes[0]!r}, a name that builds use for something else; "
            "rename it in the suite's options."
        )
    try:
        json.dumps(recorded)
    except (TypeError, ValueError) as error:
        raise VGCureError(
            f"The options of {suite.name} cannot be recorded ({first_line(error)}); give them JSON values, "
            "or have its Options.record convert them."
        ) from error
    return options


def recorded_recipe(suite: Suite, recipe: Recipe[Any]) -> dict[str, object]:
    revisions = {task.config: task.revision for task in suite.tasks if task.revision}
    return recipe.record() | ({"revisions": revisions} if revisions else {})


def _build(passes: Passes, recipe: Recipe[Any], jobs: Sequence[object]) -> SuiteRecord:
    suite = passes.suite
    chunks = passes.fill(f"Drawing {suite.title}", partial(draw, suite.name, recipe), list(enumerate(jobs)))
    if not any(chunk.configs for chunk in chunks):
        raise VGCureError(f"No graph could be drawn legibly, as {recipe.options.if_undrawable}.")
    record = passes.write(chunks, recipe.added_split or suite.split, recorded_recipe(suite, recipe))
    return replace(record, sources=list(suite.sources(recipe)))


def build_suites(
    suites: Sequence[Suite],
    out: str | Path,
    options: Mapping[str, object],
    common: Recipe[Options],
    sources: str | Path | None,
    workers: Workers,
) -> Path:
    """Build suites into the folder ``out``. Each has the ``common`` recipe, with those ``options`` that it obeys."""
    refuse_unused(options, suites)
    recipes = {}
    for suite in suites:
        for_training = common.for_training and suite.can_train
        recipes[suite.name] = replace(common, options=own_options(suite, options), for_training=for_training)
    folder = fetch([name for suite in suites for name in suite.sources(recipes[suite.name])], sources)
    plans, space = [], 0.0
    for suite in suites:
        recipe = replace(recipes[suite.name], sources=folder)
        with registry.running(suite):
            jobs = suite.plan(recipe)
        plans.append((suite, recipe, jobs))
        space += len(jobs) * suite.bytes_per_job * recipe.options.growth + SPARE_BYTES
    with changing(out, int(space)) as change:
        records = {}
        with workers:
            for suite, recipe, jobs in plans:
                name = build_name(suite.name, recipe.added_split)
                records[name] = _build(Passes(suite, change.staging, workers, recipe.verbose), recipe, jobs)
        change.commit(records, render_card)
    return change.folder
