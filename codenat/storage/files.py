"""Read files, and write them so that a reader, or a kill, never meets half of one."""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from codenat.errors import Error

STDOUT, STDERR = 1, 2


def replace_file(
    path: Path, *parts: bytes | memoryview, durable: bool = False, needs_owner: bool = False
) -> int:
    """Put a new file in the place of the old one, and return the number of bytes written.

    It gets the old one's permissions and, where the system allows that, its owner and group. With
    `needs_owner`, failing that is an error. A `durable` file is whole after a power cut, too.
    """
    if (existed := os.path.exists(path)) and not path.is_file():
        return path.write_bytes(b"".join(parts))  # A device or a pipe cannot be replaced.
    if os.path.islink(path):
        path = Path(os.path.realpath(path))
    partial = path.with_name(f"{path.name}.{os.urandom(6).hex()}")
    try:
        with partial.open("xb") as file:
            if existed:
                _copy_owner(path, partial, needs_owner)
                shutil.copystat(path, partial)  # With the extended attributes, which hold ACLs.
                os.utime(partial)
            written = sum(map(file.write, parts))
            if durable:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    except BaseException:
        partial.unlink(missing_ok=True)
        raise
    return written


def _copy_owner(source: Path, target: Path, is_needed: bool) -> None:
    """Give a file the owner and group of another or, unless that `is_needed`, what is allowed."""
    wanted, given = source.stat(), target.stat()
    if (wanted.st_uid, wanted.st_gid) == (given.st_uid, given.st_gid):  # As always on Windows.
        return
    try:
        os.chown(target, wanted.st_uid, wanted.st_gid)
    except OSError as error:
        if is_needed:
            raise OSError(error.errno, "its owner and group cannot be kept") from None
        with suppress(OSError):
            os.chown(target, -1, wanted.st_gid)


def descriptor_of(path: Path) -> int | None:
    """Return the open stream that a path stands for, as /dev/stdout and /dev/fd/3 do."""
    if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
        return int(path.name)
    for descriptor in (STDOUT, STDERR):
        with suppress(OSError):
            # On Windows, no device or pipe has an inode.
            if (status := path.stat()).st_ino and os.path.samestat(status, os.fstat(descriptor)):
                return descriptor
    return None


def is_stream(path: Path) -> bool:
    """Whether writing to a path passes the data on, and leaves no file that holds only that."""
    return descriptor_of(path) is not None or (os.path.exists(path) and not path.is_file())


def write_file(path: Path, data: bytes, needs_owner: bool = False) -> None:
    """Replace a file that the user named, or go on writing to the stream that it stands for."""
    try:
        if (descriptor := descriptor_of(path)) is None:
            replace_file(path, data, durable=True, needs_owner=needs_owner)
            return
        sys.stdout.flush()
        with open(descriptor, "wb", closefd=False) as stream:
            stream.write(data)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Error(f"cannot write {path}: {error.strerror}") from None


def read_file(path: Path) -> bytes:
    """Return the content of a file that the user named."""
    try:
        return path.read_bytes()
    except OSError as error:
        raise Error(f"cannot read {path}: {error.strerror}") from None
