"""From options to a committed dataset folder."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from .. import registry
from ..core import Recipe, Suite
from ..errors import VGCureError
from ..graphs.sources import fetch
from ..store.folder import changing
from ..workers import Workers
from . import passes
from .card import render_card

SPARE_BYTES = 2_000_000


def chosen_suites(names: Sequence[str]) -> list[Suite]:
    """The named suites in the standard order; the default one if none is named."""
    known = registry.suites()
    for name in names:
        if name not in (*known, "all"):
            raise VGCureError(f"Unknown suite {name!r}; choose from {', '.join(known)}, all.")
    return [suite for suite in known.values() if suite.name in names or "all" in names] or [registry.default_suite()]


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
        recipes[suite.name] = Recipe(own, words, seed, graphs, verbose=verbose)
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
                record = passes.write(suite, chunks, change.staging, workers, verbose, recipe.record())
                records[suite.name] = replace(record, sources=list(suite.sources(recipe)))
        change.commit(records, lambda manifest: render_card(manifest, change))
    return change.folder
