import math


def circumference(radius):
    return 2 * math.PI * radius  # expect: pi
