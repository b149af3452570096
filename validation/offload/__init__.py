"""Compares the offload with Geant4 alone, through the application of examples/geant4."""
