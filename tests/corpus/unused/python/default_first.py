def load(path, reader):
    rows = None
    rows = reader.parse(path)
    return rows
