"""Read files, and write them so that a reader, or a kill, never meets half of one."""

import os
import shutil
from pathlib import Path

from codenat.errors import Error


def replace_file(path: Path, *parts: bytes | memoryview, durable: bool = False) -> int:
    """Return the number of bytes written. A `durable` file is whole after a power cut, too."""
    if existed := os.path.exists(path):
        if not path.is_file():  # A device or a pipe cannot be replaced.
            return path.write_bytes(b"".join(parts))
        path = path.resolve()
    partial = path.with_name(f"{path.name}.{os.urandom(6).hex()}")
    try:
        with partial.open("xb") as file:
            written = sum(map(file.write, parts))
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if existed:
            shutil.copymode(path, partial)
        partial.replace(path)
    except BaseException:
        partial.unlink(missing_ok=True)
        raise
    return written


def write_file(path: Path, data: bytes) -> None:
    """Replace a file that the user named."""
    try:
        replace_file(path, data, durable=True)
    except OSError as error:
        raise Error(f"cannot write {path}: {error.strerror}") from None


def read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise Error(f"cannot read {path}: {error.strerror}") from None
