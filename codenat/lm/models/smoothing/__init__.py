"""Estimators that turn n-gram counts into a backoff model (see Chen and Goodman, 1998)."""
