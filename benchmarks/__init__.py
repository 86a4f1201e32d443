"""`python -m benchmarks` measures every figure in docs/figures.md."""
