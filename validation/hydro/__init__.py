"""Compares the hydrodynamics example with semi-analytic radiative shocks."""
