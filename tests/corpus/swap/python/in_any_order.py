import logging

from torch.nn import Linear


def layers(dim, hidden, n, tensor):
    logging.info("from %s to %s", dim, hidden)
    logging.info("back from %s to %s", hidden, dim)
    first = Linear(dim, hidden)
    second = Linear(hidden, dim)
    return first, second, max(n, 1), max(1, n), tensor.transpose(-2, -1)
