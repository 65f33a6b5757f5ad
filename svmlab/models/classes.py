"""From the caller's labels to numbered classes, their weights and their probabilities."""

from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils.multiclass import check_classification_targets

from svmlab.arrays import Labels, Points, Rows, Vector
from svmlab.parameters import require_choice, require_number


def read_classes(y: Labels, weights: Vector, class_weight: Any) -> tuple[Labels, Rows, Vector]:
    """Return the sorted classes, each row's class number, and each class's weight.

    A class with no weight at all is left out, as if its rows were absent. They get the number −1.
    """
    try:
        labels, codes = np.unique(y, return_inverse=True)
    except TypeError:
        kinds = " and ".join(sorted({type(label).__name__ for label in y}))
        raise ValueError(f"y mixes labels of type {kinds}. Use one type for all.") from None
    if len(labels) > 2:  # Any two values are labels; many fractional ones are a regression.
        check_classification_targets(y)

    counts = np.bincount(codes, weights).astype(float)
    factors = _class_weights(class_weight, labels.tolist(), counts)
    present = (counts > 0) & (factors > 0)
    if present.sum() < 2:
        found = f"only one class, {labels[present].tolist()[0]!r}" if present.any() else "no class"
        among = ", among the rows whose weight is not zero" if len(labels) > 1 else ""
        raise ValueError(f"y has {found}{among}. A classifier needs at least two classes.")
    return labels[present], np.where(present, present.cumsum() - 1, -1)[codes], factors[present]


def _class_weights(class_weight: Any, labels: list[Any], counts: Labels) -> Vector:
    if class_weight is None:
        return np.ones(len(labels))
    if not isinstance(class_weight, dict):
        require_choice("class_weight", class_weight, ("balanced",), "a dict from label to weight")
        return np.asarray(counts.sum() / (np.count_nonzero(counts) * np.where(counts, counts, 1)))
    for label, weight in class_weight.items():
        require_number(f"class_weight[{label!r}]", weight, at_least=0)
    # A spare key alone is no slip: a cross-validation fold may lack a rare class.
    unknown = [label for label in class_weight if label not in labels]
    if unknown and any(label not in class_weight for label in labels):
        raise ValueError(f"class_weight names {unknown}, but the classes in y are {labels}.")
    return np.array([class_weight.get(label, 1.0) for label in labels], dtype=np.float64)


def calibrated(model: Any, X: Points, codes: Rows, weights: Vector) -> Any:
    """Return a model of the classes' probabilities, by scikit-learn's calibration."""
    from sklearn.calibration import CalibratedClassifierCV
    from sklearn.model_selection import StratifiedKFold

    fewest = np.bincount(codes[codes >= 0], weights[codes >= 0] > 0).min()
    if fewest < 2 or codes.min() < 0:
        raise ValueError(
            "probability=True cross-validates, so every class needs two rows or more, with weights "
            "above zero."
        )
    factors = dict(enumerate(model.class_weight_))
    plain = {"probability": False, "decision_function_shape": "ovr", "class_weight": factors}
    seed = 0 if model.random_state is None else model.random_state
    folds = StratifiedKFold(int(min(5, fewest)), shuffle=True, random_state=seed)
    calibrator = CalibratedClassifierCV(clone(model).set_params(**plain), cv=folds, ensemble=False)
    return calibrator.fit(X, codes, weights)
