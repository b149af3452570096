"""Compares Fluence with reference results from Geant4."""
