"""Compares the default physics with measurements, with Geant4's option 4 and with theory."""

import sys

from validation.dosimetry import command
from validation.dosimetry.comparisons import all_comparisons

if __name__ == "__main__":
    sys.exit(command.main("dosimetry", __doc__, all_comparisons))
