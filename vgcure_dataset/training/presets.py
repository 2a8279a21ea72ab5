"""Training settings, and the presets that fill them in."""

from dataclasses import dataclass, field
from typing import Any

from ..errors import VGCureError


@dataclass(frozen=True)
class Settings:
    lora_rank: int
    lora_alpha: int
    global_batch_size: int
    learning_rate: float
    epochs: float
    batch_size: int = 1  # on each device
    samples: int | None = None  # of the training rows; None is all
    held_out: int = 300
    dtype: str = "bfloat16"
    seed: int = 0
    processor_options: dict[str, Any] = field(default_factory=dict)

    def accumulation(self, processes: int) -> int:
        """The gradient accumulation steps that make up the global batch."""
        steps, left_over = divmod(self.global_batch_size, self.batch_size * processes)
        if left_over or not steps:
            raise VGCureError(
                f"A global batch of {self.global_batch_size} is not a multiple of {processes} processes times "
                f"{self.batch_size} rows; change --global-batch-size or --batch-size."
            )
        return steps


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
}
