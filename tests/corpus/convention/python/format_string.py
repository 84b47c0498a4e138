def load(path, reader):
    if not reader.exists(path):
        raise FileNotFoundError("there is no file at {path}")  # expect
    return reader.read(path), f"read {path}"
