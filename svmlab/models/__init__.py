"""The estimators. To follow a fit, start at `SVC.fit` in `svc.py`."""

from svmlab.models.svc import SVC
from svmlab.models.svr import SVR

__all__ = ["SVC", "SVR"]
