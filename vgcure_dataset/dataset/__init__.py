"""The dataset folder: how it is stored, built, verified and pushed."""
