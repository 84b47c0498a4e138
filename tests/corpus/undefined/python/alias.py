import numpy as np


def zeros(size):
    np.seterr(all="raise")
    return numpy.zeros(size)  # expect
