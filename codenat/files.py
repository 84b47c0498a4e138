"""Write a file so that a reader, or a kill, never meets half of it."""

import os
import shutil
from pathlib import Path


def replace_file(path: Path, *parts: bytes | memoryview) -> int:
    """Return the number of bytes written."""
    if existed := os.path.exists(path):
        if not path.is_file():  # A device or a pipe cannot be replaced.
            return path.write_bytes(b"".join(parts))
        path = path.resolve()
    partial = path.with_name(f"{path.name}.{os.urandom(6).hex()}")
    try:
        with partial.open("xb") as file:
            written = sum(map(file.write, parts))
        if existed:
            shutil.copymode(path, partial)
        partial.replace(path)
    except BaseException:
        partial.unlink(missing_ok=True)
        raise
    return written
