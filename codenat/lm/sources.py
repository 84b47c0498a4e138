"""A corpus from folders and repositories, through the lexers."""

from collections.abc import Sequence
from pathlib import Path

from codenat.arrays import Hashes
from codenat.cache import Cache
from codenat.errors import Error
from codenat.languages import languages
from codenat.lexing.corpus import Corpus
from codenat.progress import Progress
from codenat.sources.location import Location
from codenat.sources.snapshot import covered


def read_sources(
    paths: Sequence[Path], language: str | None, progress: Progress
) -> tuple[list[str], list[Hashes], dict[int, str], list[str]]:
    """Return the files' names and tokens, the tokens' spellings, and the language families."""
    family_of = {
        name: each.family for each in languages().values() for name in (each.name, each.folder)
    }
    if language and language.lower() not in family_of:
        raise Error(f"unknown language {language!r}: choose from {', '.join(sorted(family_of))}")
    found: dict[Path, tuple[str, Hashes]] = {}
    words: dict[int, str] = {}
    families = set()
    for path in paths:
        location = Location.of([path])
        snapshot, _ = location.snapshot(location.parts, None)
        wanted = [
            name
            for name in covered(location.parts, snapshot.languages)
            if not language or snapshot.languages[name].family == family_of[language.lower()]
        ]
        streams, _ = Corpus(snapshot, cache := Cache(), progress).load(wanted)
        cache.trim()
        streams = {name: stream for name, stream in streams.items() if len(stream)}
        if not streams:
            remedy = "give another --language" if language else "add --text if it is plain text"
            raise Error(f"no {language or 'source'} files to read in {path}: {remedy}")
        for name, stream in streams.items():
            shown = path / Path(name).relative_to(location.parts[0])
            found[location.root / name] = shown.as_posix(), stream.ids
            words.update(zip(stream.word_ids.tolist(), stream.words, strict=True))
            families.add(snapshot.languages[name].family)
    names = [name for name, _ in found.values()]
    return names, [ids for _, ids in found.values()], words, sorted(families)
