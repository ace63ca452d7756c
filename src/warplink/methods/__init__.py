"""Constrained clustering methods, as scikit-learn estimators."""
