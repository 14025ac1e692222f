import numpy


def spread(numbers: list[int]) -> int:
    return int(numpy.ptp(numbers))
