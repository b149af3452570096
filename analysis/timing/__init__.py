"""The benchmarks of speed, and their tables in docs/performance.md."""
