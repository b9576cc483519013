"""Exact quantiles: as NumPy has them, and in each bin."""
