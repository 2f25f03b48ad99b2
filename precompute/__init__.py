"""`python -m precompute` runs the offline job, and `python -m precompute.demo` rebuilds the demo."""
