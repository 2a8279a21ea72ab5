"""VKG-QA: perception, structure and reasoning on pictures of knowledge graphs with real names."""

from pathlib import Path

from ...core import Suite
from .pictures import VKGQAOptions, make, plan
from .tables import TABLES, summary
from .tasks import TASKS, frame

HERE = Path(__file__).parent

SUITE = Suite(
    name="vkgqa",
    title="VKG-QA",
    plan=plan,
    make=make,
    tasks=list(TASKS.values()),
    wording=HERE / "wording.yaml",
    options=VKGQAOptions,
    sources=lambda recipe: ["dbpedia50", "metaqa", *(["reverb45k"] if recipe.options.reverb else [])],
    frame=frame,
    bytes_per_job=400_000,
    card=HERE / "card.md",
    tables=TABLES,
    summary=summary,
    order=3,
)
