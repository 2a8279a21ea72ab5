"""Training settings, and the presets that fill them in."""

import math
from dataclasses import dataclass, field
from typing import Any

from ..core.support.errors import VGCureError

PARTS = ("language", "connector", "vision")
MOST_WEIGHT = 100


@dataclass(frozen=True)
class Settings:
    lora_rank: int
    lora_alpha: int
    global_batch_size: int
    learning_rate: float
    epochs: float
    batch_size: int | None = None  # rows on each device at a time; None is about one picture's
    samples: int | None = None  # of the training rows; None is all
    held_out: int = 300
    dtype: str = "bfloat16"
    seed: int = 0
    processor_options: dict[str, Any] = field(default_factory=dict)
    tune: list[str] = field(default_factory=lambda: ["language"])  # as in the paper's two trainers
    pack: bool = True
    curriculum: bool = False
    weights: dict[str, float] = field(default_factory=dict)  # by config or suite
    # On a stream of problems, in place of a dataset's rows. The batch sizes then count pictures.
    tasks: str | None = None
    levels: list[int] | None = None
    max_steps: int | None = None
    vision_blocks: int | None = None  # how many of the encoder's top blocks are tuned; None is all
    vision_learning_rate: float | None = None
    connector_learning_rate: float | None = None

    def __post_init__(self) -> None:
        if unknown := [part for part in self.tune or [""] if part not in PARTS]:
            raise VGCureError(f"Unknown part {unknown[0]!r} in --tune; choose from {', '.join(PARTS)}.")
        if bool(self.tasks) != bool(self.max_steps) or (self.levels and not self.tasks):
            raise VGCureError(
                "A stream of problems needs both --tasks and --steps; give both, or neither for a dataset."
            )
        for name, weight in self.weights.items():
            if not isinstance(weight, int | float) or not 0 <= weight <= MOST_WEIGHT:
                raise VGCureError(f"The --weight of {name} is {weight!r}; give a number from 0 to {MOST_WEIGHT}.")

    def accumulation(self, processes: int, rows_a_visit: float = 1) -> int:
        """The gradient accumulation steps that make up the global batch."""
        batch_size = self.batch_size or 1
        steps, left_over = divmod(self.global_batch_size, batch_size * processes)
        if left_over or not steps:
            raise VGCureError(
                f"A global batch of {self.global_batch_size} is not a multiple of {processes} processes times "
                f"{batch_size} rows; change --global-batch-size or --batch-size."
            )
        return steps if self.batch_size else math.ceil(steps / rows_a_visit)


PRESETS = {
    # Table 8 of the paper.
    "qwen2-vl": Settings(lora_rank=8, lora_alpha=16, global_batch_size=64, learning_rate=1e-4, epochs=5),
    "internvl": Settings(lora_rank=64, lora_alpha=128, global_batch_size=64, learning_rate=4e-5, epochs=1),
    "cpu": Settings(
        lora_rank=8,
        lora_alpha=16,
        global_batch_size=8,
        learning_rate=5e-4,
        epochs=1,
        samples=1000,
        held_out=60,
        dtype="float32",
    ),
    # It teaches a small model to follow a line.
    "primer": Settings(
        lora_rank=32,
        lora_alpha=64,
        global_batch_size=4,
        learning_rate=4e-4,
        epochs=1,
        dtype="auto",
        tune=sorted(PARTS),
        tasks="primer_neighbors",
        levels=[1, 2, 3, 4, 5, 6],
        max_steps=1200,
        vision_blocks=7,
        vision_learning_rate=3e-4,
        connector_learning_rate=1e-4,
    ),
}

# SmolVLM would cut each picture into 17 tiles, which is too slow on a CPU, and needless for the primer.
_SMALL = {"longest_edge": 256}
SMOLVLM_PICTURES: dict[str, dict[str, Any]] = {
    "cpu": {"do_image_splitting": False},
    "primer": {"do_image_splitting": False, "size": _SMALL, "max_image_size": _SMALL},
}
