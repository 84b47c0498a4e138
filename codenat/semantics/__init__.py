"""What a name refers to, across files and in dependencies."""
