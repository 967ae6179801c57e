"""Every speed and memory figure, as a ratio to a baseline of the same run: `python -m benchmarks`."""
