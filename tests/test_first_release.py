"""Models that were pickled by the first release open whole, and answer as they did.

The data file was written by commit 0b69fc5. For each model it holds the pickle, some points, and
what the model and each of its pairs then said.
"""

import gzip
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

DATA = Path(__file__).parent / "data" / "first_release_models.pickle.gz"
STORED = pickle.loads(gzip.decompress(DATA.read_bytes()))


def agrees(model, probe, facts):
    for name, then in facts.items():
        if name == "certificate":
            now = repr(model.certificate_)
        else:
            now = model.kkt_table()["f"].to_numpy() if name == "f" else getattr(model, name)
        now = now(probe) if callable(now) else now
        assert type(now) is type(then), name
        if sparse.issparse(then):
            assert (now != then).nnz == 0
        elif np.asarray(then).dtype.kind == "f":
            assert_allclose(now, then, rtol=1e-12, atol=1e-10, err_msg=name, strict=True)
        else:
            assert_array_equal(now, then, err_msg=name, strict=True)


@pytest.mark.parametrize("name", STORED)
def test_a_pickle_answers_as_it_did_also_when_saved_again(name):
    stored = STORED[name]
    probe = pd.DataFrame(stored["probe"]) if isinstance(stored["probe"], dict) else stored["probe"]
    opened = pickle.loads(stored["pickle"])
    for model in opened, pickle.loads(pickle.dumps(opened)):
        agrees(model, probe, stored["facts"])
        for pair, facts in zip(getattr(model, "estimators_", []), stored["pairs"], strict=True):
            agrees(pair, probe, facts)
