def _install():
    for level in (1, 2):
        globals()[f"level{level}"] = level


def load():
    globals()["engine"] = object()


_install()


class Options:
    def __init__(self, **values):
        vars(self).update(values)

    def show(self):
        return self.colour, level1, engine


class Failure(Exception):
    def __init__(self, message):
        super().__init__(message)


class CommandFailure(Failure):
    def __init__(self, command):
        super().__init__(message=command)


class BuildFailure(CommandFailure):
    def __init__(self):
        super(CommandFailure, self).__init__(message="build")
