import os

# One mode for the whole suite, and for the commands that it starts: compiled, with bounds checks.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
os.environ.setdefault("MPLBACKEND", "Agg")
