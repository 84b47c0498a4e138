"""Tokens as other toolkits write them: separated by white space, and with three names reserved."""

import gzip
import re
import zlib
from pathlib import Path

from codenat.errors import Error
from codenat.sources.text import decode
from codenat.storage.files import read_file, write_file

START, END, UNKNOWN_WORD = "<s>", "</s>", "<unk>"
_ESCAPE = "\u241b"
_ESCAPED = re.compile(f"{_ESCAPE}([0-9A-F]{{2}}|{_ESCAPE})")
_UNSAFE = re.compile(f"[\0 \t-\r{_ESCAPE}]|^<(?=(?:/?s|unk|UNK)>$)")
# With the escapes before them, which must not join the ones that they become.
_FEEDS = re.compile(f"{_ESCAPE}{_ESCAPE}|{_ESCAPE}?[\v\f]")


def escape(spelling: str) -> str:
    """Write a token so that it has no white space, and is none of the reserved names."""
    return _UNSAFE.sub(
        lambda match: _ESCAPE + (_ESCAPE if match[0] == _ESCAPE else f"{ord(match[0]):02X}"),
        spelling,
    )


def unescape(word: bytes) -> str:
    """Return the token that `escape` wrote."""
    spelling = word.decode(errors="surrogateescape")
    if _ESCAPE not in spelling:
        return spelling
    return _ESCAPED.sub(
        lambda match: _ESCAPE if match[1] == _ESCAPE else chr(int(match[1], 16)), spelling
    )


def read_text(path: Path) -> str:
    """Read a text file, compressed or not. Bytes that are not UTF-8 are kept, as surrogates."""
    data = read_file(path)
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.decompress(data)
        except (OSError, EOFError, zlib.error):
            raise Error(f"{path} is a truncated or damaged gzip file: copy it again") from None
    text = decode(data, errors="surrogateescape")
    if "\0" in text:
        raise Error(f"{path} is binary: give plain text, or a gzip file of it")
    return text


def read_lines(path: Path) -> list[bytes]:
    """Return lines that `split` cuts as KenLM does: at spaces, tabs and carriage returns alone.

    For that, form feeds and vertical tabs are escaped.
    """
    if "\v" in (text := read_text(path)) or "\f" in text:
        text = _FEEDS.sub(
            lambda match: match[0] if match[0][-1] == _ESCAPE else escape(match[0]), text
        )
    return text.encode(errors="surrogateescape").split(b"\n")


def write_text(path: Path, text: str) -> None:
    """Write a text file, with gzip if its name ends in .gz."""
    data = text.encode(errors="surrogateescape")
    write_file(path, gzip.compress(data, 6, mtime=0) if path.suffix.lower() == ".gz" else data)
