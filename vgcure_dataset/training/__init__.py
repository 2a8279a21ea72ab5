"""Fine-tuning on MCDGraph, exports for other trainers, and a reward for reinforcement learning."""
