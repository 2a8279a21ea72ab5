"""The dataset folder: its schema, and how it is written, read and published."""
