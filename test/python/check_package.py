"""Tests the Python package `fluence`, which must be on PYTHONPATH."""

import argparse
import os
import sys
import unittest
from pathlib import Path

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fluence", type=Path, required=True, help="the program")
    parser.add_argument("--mpiexec", default="mpiexec")
    options, rest = parser.parse_known_args()
    os.environ |= {"FLUENCE": str(options.fluence.resolve()), "MPIEXEC": options.mpiexec}
    folder = str(Path(__file__).parent)
    unittest.main(None, argv=[sys.argv[0], "discover", *rest, folder, "*_test.py"])
