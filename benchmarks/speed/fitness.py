"""Functions that cost next to nothing, or a known time, so that what is left is ours."""

import time

SLOW_SECONDS = 0.05


def sphere(genes):
    return float(genes @ genes)


def spheres(rows):
    return (rows * rows).sum(axis=1)


def slow_sphere(genes):
    time.sleep(SLOW_SECONDS)
    return sphere(genes)
