"""Solutions to lesson 0."""

import numpy as np


def count_outside(y, f, epsilon):
    # The tube reaches epsilon both above and below f, hence the absolute value.
    # The comparison gives an array of True and False, and a sum counts the Trues.
    return np.sum(np.abs(y - f) > epsilon)
