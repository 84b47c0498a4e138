def open_store(mode):
    if mode != "read" or mode != "write":  # expect: and
        raise ValueError(mode)
