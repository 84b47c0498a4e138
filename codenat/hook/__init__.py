"""Running before a commit: the hook that codenat installs, and the tools that manage hooks.

`codenat hook install` gives `script` a repository, and gets a pre-commit hook that runs `codenat
check`. If husky has already written that hook, it is left alone, and `advice` says which line to
add to which of husky's files. When the pre-commit framework is what runs `check`, `framework` turns
the file names and the environment that it passes into a request for the pipeline. `shortcut` spares
a commit that has nothing to judge the loading of that pipeline.
"""
