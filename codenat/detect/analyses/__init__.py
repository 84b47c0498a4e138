"""What detectors share: a batch of files, and the facts that are worked out about it."""
