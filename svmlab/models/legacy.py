"""Open the models that the first release pickled, whose format is 1."""

import sys
from dataclasses import replace
from typing import Any

import numpy as np

from svmlab import kernels
from svmlab.certificate import typical_range
from svmlab.models.machine import Machine

# Those pickles name two modules, of which only these three names are needed, to hold the fields.
sys.modules["svmlab.models.expansion"] = sys.modules["svmlab.models.record"] = sys.modules[__name__]
Expansion = Record = type("Fields", (), {})
_measured_from = np.subtract


def upgraded(state: dict[str, Any]) -> dict[str, Any]:
    """Return an estimator's attributes as they are kept now."""
    if "support_vectors_" not in state:  # It was never fitted.
        return state
    old = {k: state.pop(k, None) for k in ("_expansion", "_kept", "_b", "_steps", "_coefficients")}
    vectors = state.pop("support_vectors_")
    state["_vectors"] = state["support_"] if state["kernel_"] is None else vectors
    if "estimators_" in state:
        state["_machines"] = [pair._machines[0] for pair in state.pop("estimators_")]
        return state
    kept, kernel, prepare = old["_kept"], old["_expansion"].kernel, old["_expansion"].prepare
    if getattr(prepare, "func", None) is _measured_from:
        kernel = kernels._LinearFrom(*prepare.args)
    scale = typical_range(kept.y[kept.C > 0])
    state["certificate_"] = replace(state["certificate_"], scale=scale)
    points = state["_vectors"][np.argsort(state["support_"])]
    arrays = kept.rows, kept.y, kept.c, kept.C, kept.f, kept.slack
    facts = float(state["intercept_"][0]), state["margin_"], old["_steps"], state["certificate_"]
    return state | {"_machines": [Machine(kernel, points, old["_b"], *arrays, *facts)]}
