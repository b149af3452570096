"""Tests the Python package in analysis/, which must be on PYTHONPATH with the checkout."""

import argparse
import importlib.util
import os
import sys
import unittest
from pathlib import Path

SKIPPED = 77

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fluence", type=Path, required=True, help="the program")
    os.environ["FLUENCE"] = str(parser.parse_args().fluence.resolve())
    if importlib.util.find_spec("matplotlib") is None:
        print("SKIPPED: this Python has no matplotlib")
        sys.exit(SKIPPED)
    unittest.main(None, argv=[sys.argv[0], "discover", str(Path(__file__).parent), "*_test.py"])
