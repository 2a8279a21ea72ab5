"""GRPO on the ladder's two lowest rungs, with the strict reward."""

from datasets import Image
from trl import GRPOConfig, GRPOTrainer

import vgcure_dataset

MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"


def train(model: str = MODEL, pictures_a_rung: int = 25, steps: int = 200, **settings: object) -> GRPOTrainer:
    folder = vgcure_dataset.build("ladder", "ladder-train", split="train", rungs="1-2", graphs=pictures_a_rung)
    rows = vgcure_dataset.load("ladder_neighbors", folder, split="train")
    rows = rows.cast_column("image", Image(mode="RGB"))  # the pictures are palette PNGs
    rows = rows.map(lambda text: {"prompt": [{"role": "user", "content": text}]}, input_columns="prompt")
    arguments = GRPOConfig(output_dir="grpo", max_steps=steps, max_completion_length=48, **settings)
    trainer = GRPOTrainer(model, reward_funcs=vgcure_dataset.strict_reward, args=arguments, train_dataset=rows)
    trainer.train()
    return trainer


if __name__ == "__main__":
    train()
