def evens(limit: int):
    return xrange(0, limit, 2)  # expect
