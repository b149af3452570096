"""Compares Fluence's default physics with measurements, with Geant4's option 4 and with theory."""
