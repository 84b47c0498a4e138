"""Small edits that would make a line far more natural, and the odds that one was meant."""
