"""Fine-tuning on a dataset's training rows, and exports for other trainers."""
