"""The engine of every live figure. To follow a drag, start at `canvas.js`, then `figure.py`."""
