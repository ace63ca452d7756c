"""Constrained DTW clustering of time series, and projective clustering ensembles."""

import lazy_loader

# Names load on first use, so that `warplink --help` need not wait for numba. __init__.pyi lists them.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
