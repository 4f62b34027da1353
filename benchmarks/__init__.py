"""Speed beside the peers. `python -m benchmarks` runs it all."""
