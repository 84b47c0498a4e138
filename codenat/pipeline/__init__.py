"""What `scan`, `check` and `explain` judge, and the reports that they return."""
