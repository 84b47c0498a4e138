"""What is kept on disk or in memory: the disposable cache, and files that are replaced whole."""
