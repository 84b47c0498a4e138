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
