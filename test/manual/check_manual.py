"""Tests the manual against the program and the sources."""

import argparse
import os
import sys
import unittest
from pathlib import Path

SKIPPED = 77

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fluence", type=Path, required=True, help="the program")
    parser.add_argument("only", nargs="?", default="*", help="such as keys, for keys_test.py")
    options = parser.parse_args()
    os.environ["FLUENCE"] = str(options.fluence.resolve())
    # A lone rank of Open MPI starts sooner with no daemon and no network.
    os.environ |= {"OMPI_MCA_ess_singleton_isolated": "1", "OMPI_MCA_pml": "ob1"}
    folder = str(Path(__file__).parent)
    arguments = [sys.argv[0], "discover", folder, f"{options.only}_test.py"]
    result = unittest.main(None, argv=arguments, exit=False).result
    for test, reason in result.skipped:
        print(f"SKIPPED: {test}: {reason}")
    sys.exit(1 if not result.wasSuccessful() else SKIPPED if result.skipped else 0)
