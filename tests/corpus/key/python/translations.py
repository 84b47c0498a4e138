WORDS = {
    "project": "projet",
    "address": "adresse",
    "language": "langage",
}


def title(kind="project"):
    return WORDS[kind], WORDS["address"], WORDS["language"]
