"""Speed and accuracy, each measured beside its baseline. See docs/benchmarks.md."""
