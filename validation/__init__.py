"""Compares both solvers with outside results. docs/validation.md says how to run it."""
