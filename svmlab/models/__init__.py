"""The estimators. To follow a fit, start at `Machine._solve` in `machine.py`."""

from svmlab.models.svc import SVC
from svmlab.models.svr import SVR

__all__ = ["SVC", "SVR"]
