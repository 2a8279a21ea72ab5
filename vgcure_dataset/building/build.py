"""``build``: from options to a committed dataset folder."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..drawing.text import require_drawable
from ..errors import VGCureError
from ..graphs.sources import fetch
from ..recipe import Recipe, parse_nodes, parse_structures
from ..store.folder import changing
from ..suites import SUITES
from ..suites.base import Suite
from ..wording import Wording
from ..workers import Workers
from . import passes
from .card import render_card
from .own_graphs import plan_own_graphs


def _chosen(names: str | Sequence[str]) -> list[Suite]:
    names = [names] if isinstance(names, str) else names
    for name in names:
        if name not in (*SUITES, "all"):
            raise VGCureError(f"Unknown suite {name!r}; choose from {', '.join(SUITES)}, all.")
    return [suite for suite in SUITES.values() if suite.name in (names or ["vgcure"]) or "all" in names]


def _refuse_unused(recipe: Recipe, suites: Sequence[Suite]) -> None:
    """An option that no chosen suite obeys would be silently ignored."""
    obeyed = {option for suite in suites for option in suite.options}
    for owner in SUITES.values():
        for option in owner.options:
            # --structures is harmless here: other suites never use VGCure's real sources.
            if option not in obeyed | {"structures"} and getattr(recipe, option) != getattr(Recipe, option):
                flag = "from" if option == "inputs" else option.replace("_", "-")
                raise VGCureError(f"--{flag} applies to the {owner.name} suite only; leave it out, or add that suite.")


def _space(suite: Suite, recipe: Recipe, jobs: int) -> int:
    growth = max(1, sum(recipe.nodes) / 2 / 9) ** 1.5 if recipe.nodes and "nodes" in suite.options else 1
    return int(jobs * suite.bytes_per_job * growth) + 2_000_000


def build(
    suites: str | Sequence[str] = "vgcure",
    out: str | Path = "vgcure",
    *,
    seed: int = 0,
    graphs: int | None = None,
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
    from_graphs: Any = None,
    directed: bool | None = None,
    header: bool | None = None,
    keep_names: bool = False,
    progress: bool = True,
) -> Path:
    """Build ``suites`` into the dataset folder ``out``, keeping its other suites, and return its path.

    The options are those of ``vgcure build``. ``from_graphs`` is ``--from``: a file or a networkx graph,
    or a list of them. Raises ``VGCureError`` on bad input, leaving any earlier dataset as it was.
    """
    if not isinstance(suites, str) and (hasattr(suites, "edges") or not all(isinstance(s, str) for s in suites)):
        suites, from_graphs = "vgcure", suites  # build(graph) and build([graph, ...])
    if graphs is not None and not isinstance(graphs, int):
        graphs, from_graphs = None, graphs  # build(graphs=[graph, ...])
    chosen = _chosen(suites)
    workers = Workers(jobs)
    recipe = Recipe(
        seed=seed,
        graphs=graphs,
        structures=parse_structures(structures),
        nodes=parse_nodes(nodes),
        style=style,
        layout=layout,
        names={"e1": "default"}.get(names.lower(), names),
        font=str(Path(font).resolve()) if font else None,
        keep_names=keep_names,
        reverb=reverb,
        wording=Wording.from_file(wording) if wording else Wording(),
    )
    if recipe.font:
        require_drawable("ER0123456789" if keep_names or names == "default" else "AZaz", recipe.font)
    own_jobs = None
    if from_graphs is not None:
        if structures is not None:
            raise VGCureError("--from replaces the built-in structures; leave out --structures.")
        say = (lambda note: print(note, file=sys.stderr)) if progress else (lambda note: None)
        recipe, own_jobs = plan_own_graphs(recipe, from_graphs, directed, header, say)
    elif keep_names or directed is not None or header is not None:
        raise VGCureError(
            "--keep-names, --directed, --undirected and --header describe your own graphs; add --from FILE."
        )
    _refuse_unused(recipe, chosen)
    recipe = replace(recipe, sources=fetch([name for s in chosen for name in s.sources(recipe)], sources))

    plans = {s.name: own_jobs if own_jobs and s.name == "vgcure" else s.plan(recipe) for s in chosen}
    with changing(out, sum(_space(s, recipe, len(plans[s.name])) for s in chosen)) as change:
        records = {}
        with workers:
            for suite in chosen:
                chunks = passes.draw(suite, recipe, plans[suite.name], change.staging, workers, progress)
                records[suite.name] = passes.write(
                    suite,
                    chunks,
                    change.staging,
                    workers,
                    progress,
                    recipe=recipe.record(*suite.options),
                    sources=list(suite.sources(recipe)),
                )
        change.commit(records, lambda manifest: render_card(manifest, change))
    return change.folder
