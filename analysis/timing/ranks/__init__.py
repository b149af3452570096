"""Scaling across ranks, threads and launchers, and the model that projects it."""
