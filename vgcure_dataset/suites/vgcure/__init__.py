"""VGCure: 22 tasks of understanding and reasoning, on ten graph structures or on the user's graphs."""

from ...graphs.real import REAL
from ..base import Suite
from .pictures import make, plan
from .tasks import TASKS

SUITE = Suite(
    "vgcure",
    "VGCure",
    [config for task in TASKS.values() for config in task.configs],
    plan,
    make,
    sources=lambda recipe: [name for name in recipe.structures if name in REAL],
    options=("structures", "nodes", "style", "layout", "names", "font", "keep_names", "inputs"),
    bytes_per_job=330_000,
    groups={
        "vgcure_qa": lambda config: config.format == "qa",
        "vgcure_fc": lambda config: config.format == "fc",
        "vgcure_understanding": lambda config: config.category == "understanding",
        "vgcure_reasoning": lambda config: config.category == "reasoning",
        "vgcure_all": lambda config: True,
    },
)
