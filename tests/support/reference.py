"""The cache model's evidence, one token at a time and by its definition."""

from collections import Counter

from codenat.ngram.experts import UNSEEN, WINDOW, WINDOW_ORDER

ORDER = 6


def padded(document, backward):
    return [0, *(document[::-1] if backward else document), 0]


def followers(document, context, first=0, stop=None):
    """The tokens at `first` to `stop` that come right after the context."""
    n = len(context)
    places = range(max(first, n), len(document) if stop is None else stop)
    return Counter(document[i] for i in places if document[i - n : i] == context)


def evidence(others, document, position, backward):
    """Return the hits and the context column. Positions count in reading order, from 1."""
    others = [padded(each, backward) for each in others]
    document = padded(document, backward)
    rest, file, recent, distance = [], [], [], []
    for n in range(ORDER):
        if n > position:
            rest.append(Counter()), file.append(Counter()), recent.append(Counter())
            distance.append(0)
            continue
        context = document[position - n : position]
        rest.append(sum((followers(each, context, 1) for each in others), Counter()))
        file.append(followers(document, context, 0, position))
        recent.append(followers(document, context, position - WINDOW, position))
        seen = [i for i in range(n, position) if document[i - n : i] == context]
        distance.append(position - seen[-1] if seen else 0)
    experts = rest + file + recent[:WINDOW_ORDER]
    known = len(rest[0].keys() | file[0].keys())
    hits = [each[document[position]] for each in experts] + [1]
    totals = [each.total() for each in experts] + [known + UNSEEN]
    return hits, totals + [len(each) for each in rest + file] + distance
