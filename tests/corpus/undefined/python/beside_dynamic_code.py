def command(name):
    return globals()[name]


def run(code):
    exec(code, globals())


def describe(full_dest, template):
    print(template.format(**locals()))
    return dest  # expect


def optional():
    try:
        import winreg
        return hive  # expect
    except ImportError:
        return None


class Courier:
    def __init__(self, route):
        self.route = route

    def label(self, parcel, key):
        setattr(parcel, key, sorted(self.__dict__))
        return self.depot  # expect
