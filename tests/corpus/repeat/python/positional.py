def grey(level, alpha):
    return [level, level, level, alpha]


def address(path, query):
    return ("", "", path, query, "")
