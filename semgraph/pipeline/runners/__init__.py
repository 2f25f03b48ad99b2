"""Who does a stage's pieces: threads here, or the workers of a Dask cluster."""
