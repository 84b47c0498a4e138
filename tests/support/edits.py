"""Random edits of a project, of the sorts that change what other files mean."""

import re

WORD = re.compile(r"[A-Za-z_]\w{2,}")
DEFINING = re.compile(r"\b(def|class|import|function|func|fn|struct|type|const|use|self)\b|=")


def _defining_line(rng, lines):
    rows = [row for row, line in enumerate(lines) if DEFINING.search(line)]
    return rng.choice(rows or range(len(lines)))


def _changed_word(rng, word, others):
    at = rng.randrange(1, len(word))
    return rng.choice([word[:at] + word[at + 1 :], f"{word}s", rng.choice(others)])


def edited(rng, files, originals):
    """Return one random edit, as new texts by path. None removes a file."""
    path, other = rng.choice(sorted(files)), rng.choice(sorted(files))
    text, lines = files[path], files[path].split("\n")
    row, others = _defining_line(rng, lines), WORD.findall(files[other]) or ["other"]
    word = rng.choice(WORD.findall(lines[row]) or others)
    match rng.choice(["rename", "rename", "misspell", "delete", "copy", "move", "undo", "undo"]):
        case "rename":
            return {path: re.sub(rf"\b{word}\b", _changed_word(rng, word, others), text)}
        case "misspell":
            lines[row] = lines[row].replace(word, _changed_word(rng, word, others), 1)
        case "delete":
            del lines[row]
        case "copy":
            lines.insert(row, lines[_defining_line(rng, lines)])
        case "move":
            stem, _, suffix = path.rpartition(".")
            return {path: None, f"{stem}_moved.{suffix}": text}
        case "undo":
            differing = sorted({path for path, _ in files.items() ^ originals.items()})
            return {
                path: originals.get(path) for path in rng.sample(differing, len(differing) // 2)
            }
    return {path: "\n".join(lines)}
