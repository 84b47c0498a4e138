from collections import defaultdcit  # expect: defaultdict
from os.path import basename


def names(paths):
    return [basename(path) for path in paths]
