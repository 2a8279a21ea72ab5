"""GRPO on an endless stream of the primer's first steps, with the strict reward."""

from trl import GRPOConfig, GRPOTrainer

import vgcure_dataset

MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"


def train(model: str = MODEL, steps: int = 200, **settings: object) -> GRPOTrainer:
    rows = vgcure_dataset.problems("primer_neighbors", levels=[1, 2, 3])
    arguments = GRPOConfig(output_dir="grpo", max_steps=steps, max_completion_length=48, **settings)
    trainer = GRPOTrainer(model, reward_funcs=vgcure_dataset.strict_reward, args=arguments, train_dataset=rows)
    trainer.train()
    return trainer


if __name__ == "__main__":
    train()
