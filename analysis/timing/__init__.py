"""The benchmarks of the transport solver, and their part of docs/performance.md."""
