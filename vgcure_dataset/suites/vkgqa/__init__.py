"""VKG-QA: perception, structure and reasoning on pictures of knowledge graphs with real names."""

from ..base import Suite
from .pictures import make, plan
from .tasks import CONFIGS

SUITE = Suite(
    "vkgqa",
    "VKG-QA",
    list(CONFIGS.values()),
    plan,
    make,
    sources=lambda recipe: ["dbpedia50", "metaqa", *(["reverb45k"] if recipe.reverb else [])],
    options=("reverb",),
    bytes_per_job=400_000,
    groups={"vkgqa_all": lambda config: True},
)
