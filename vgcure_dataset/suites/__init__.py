"""The four suites, and the configs that they declare."""

from . import mcdgraph, vgcure, vkgqa, vna
from .base import Config, Suite

SUITES: dict[str, Suite] = {suite.name: suite for suite in (vgcure.SUITE, mcdgraph.SUITE, vna.SUITE, vkgqa.SUITE)}
CONFIGS: dict[str, Config] = {config.name: config for suite in SUITES.values() for config in suite.configs}
