"""`python -m precompute` runs the offline job. `python -m precompute.demo` rebuilds the demo."""
