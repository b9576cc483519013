"""The replacements for NumPy's histogram functions, and the edges that NumPy would make."""
