"""Uses that a change leaves without a definition."""
