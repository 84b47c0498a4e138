"""Readers of each family's standard names. `training/standard.py` runs them."""
