"""Neurotic Bikes: watch neural networks evolve to ride dunes."""

__version__ = "2.0.0"
