import os


def move(old, new):
    os.rename(old, new)
    os.rename(old + ".bak", new + ".bak")
    os.renames(old + ".d", new + ".d")
    return os.getpid(), os.getppid()
