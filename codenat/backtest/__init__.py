"""How well the ranking would have done on a repository's own past."""
