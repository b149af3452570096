"""Measures speed, memory and scaling. docs/performance.md says how to run it."""
