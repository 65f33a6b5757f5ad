import signal

import matplotlib
import pytest
from matplotlib import pyplot

matplotlib.use("agg")
# A run in the background would pass an ignored Ctrl-C on to every kernel and server.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")
