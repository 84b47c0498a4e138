"""Where batches of work run: in this process, in child processes, or on a cluster."""
