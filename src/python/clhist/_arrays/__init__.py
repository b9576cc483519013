"""Arrays of NumPy, pandas, Polars and Arrow as what the library reads, never copied whole."""
