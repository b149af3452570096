"""Compares muons in slabs with Geant4, and their scattering in foils with MuScat."""

import sys

from validation.dosimetry import command
from validation.muons.comparisons import comparisons

if __name__ == "__main__":
    sys.exit(command.main("muons", __doc__, lambda _: comparisons()))
