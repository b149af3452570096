"""Compares detected light with Geant4's, in three detectors and at each kind of surface."""
