"""Arrays on a CUDA GPU: read where they lie, with results of the caller's own kind."""
