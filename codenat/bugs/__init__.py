"""Scores for lines, and what the commands that look for bugs make of them."""
