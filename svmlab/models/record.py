"""What one machine knows about its training rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from svmlab.arrays import Mask, Rows, Vector


@dataclass(frozen=True)
class Record:
    """Targets, coefficients, limits, values of f and slacks, for `rows` out of `n_rows`.

    A machine for two classes of many keeps only their rows: 26 classes make 325 machines.
    """

    n_rows: int
    rows: Rows
    y: Vector
    c: Vector
    C: Vector
    f: Vector
    slack: Vector

    @property
    def bound(self) -> Mask:
        """Which rows have a multiplier at its limit."""
        return np.asarray((self.c != 0) & (np.abs(self.c) == self.C))

    @property
    def free(self) -> Mask:
        """Which rows have a multiplier between zero and its limit."""
        return np.asarray((self.c != 0) & (np.abs(self.c) < self.C))

    def spread(self, values: Vector, elsewhere: float = 0.0) -> Vector:
        """Return one value for every training row."""
        result = np.full(self.n_rows, elsewhere)
        result[self.rows] = values
        return result

    def table(self, **columns: Vector) -> pd.DataFrame:
        """Return the KKT table. `columns` have a value for each of this machine's rows."""
        alpha, C = self.spread(np.abs(self.c)), self.spread(self.C)
        role = np.select([C == 0, alpha == 0, alpha < C], ["unused", "none", "free"], "bound")
        given = {"y": self.y, "f": self.f, **columns, "slack": self.slack}
        table = {
            name: self.spread(values, np.nan if name in ("f", "yf") else 0.0)
            for name, values in given.items()
        }
        return pd.DataFrame(table).assign(support=role).rename_axis("row")
