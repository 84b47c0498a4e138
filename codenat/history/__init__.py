"""Fixes, line ages and bug labels from git."""
