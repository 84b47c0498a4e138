import qt


def size(width, height):
    return qt.Size(width, height)
