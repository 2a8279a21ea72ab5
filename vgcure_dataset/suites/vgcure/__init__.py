"""VGCure: 22 tasks of understanding and reasoning, on ten graph structures or on the user's graphs."""

from pathlib import Path

from ...core import Subset, Suite
from ...graphs.real import REAL
from . import tables
from .blind import blind_scope
from .forms import WORDING, frame
from .importer import IMPORTER
from .options import VGCureOptions
from .partial_baselines import floors
from .pictures import make, plan
from .released_scorer import RELEASED, WARNING
from .tasks import TASKS

SUITE = Suite(
    name="vgcure",
    title="VGCure",
    plan=plan,
    make=make,
    tasks=TASKS,
    wording=WORDING,
    options=VGCureOptions,
    sources=lambda recipe: [name for name in recipe.options.structures if name in REAL],
    frame=frame,
    notation=("text.description", "text.reading"),
    picture_config=True,
    subsets=[Subset("mini", 64, shipped=Path(__file__).with_name("mini.json.xz"))],
    variants=False,
    can_train=True,
    bytes_per_job=330_000,
    blind_scope=blind_scope,
    floors=floors,
    card=Path(__file__).with_name("card.md"),
    groups={
        "vgcure_qa": tables.is_question,
        "vgcure_fc": tables.is_claim,
        "vgcure_understanding": lambda task: task.category == "understanding",
        "vgcure_reasoning": lambda task: task.category == "reasoning",
    },
    protocols={RELEASED: WARNING},
    headlines=tables.HEADLINES,
    tables=tables.TABLES,
    figures=tables.FIGURES,
    importer=IMPORTER,
)
