"""N-gram tables, and their cache on disk."""
