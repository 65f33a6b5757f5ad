"""The `svmlab` command: a working folder in JupyterLab, and any notebook as live slides."""


class Refusal(Exception):
    """Something the user can put right. It is printed without a traceback."""
