"""Running before a commit: the hook that codenat installs, and the tools that manage hooks."""
