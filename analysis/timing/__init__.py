"""The benchmarks of speed, and their tables in docs/performance.md."""

import sys
from pathlib import Path

# The benchmarks run the program, and compare its results, with the code in validation/.
sys.path.append(str(Path(__file__).resolve().parents[2]))
