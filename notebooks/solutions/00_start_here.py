"""Solutions to lesson 0."""

import numpy as np


def count_outside(y, f, epsilon):
    # The tube reaches epsilon both above and below f, hence the absolute value.
    # The comparison gives an array of True and False, and a sum counts the Trues.
    return np.sum(np.abs(y - f) > epsilon)


def level_tube(y):
    # If either edge touched no target, the tube could be thinner. So the edges are at the highest
    # and the lowest target, which are its support vectors.
    return (y.max() + y.min()) / 2, (y.max() - y.min()) / 2
