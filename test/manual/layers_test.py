"""Tests that .ci/layers catches each kind of violation, and nothing else."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from pages import CHECKOUT

BAD = {
    "core/up.hpp": '#include "io/input.hpp"',
    "core/angled.hpp": "#  include <exec/memory.hpp>",
    "core/relative.hpp": '#include "../parallel/world.hpp"',
    "transport/solid/leftwards.hpp": '#include "transport/geometry/navigator.hpp"',
    "transport/stepping/parent.cpp": '#include "transport/problem.hpp"',
    "transport/other_solver.cpp": '#include "radiation/mesh/mesh.hpp"',
    "radiation/other_solver.cpp": '#include "transport/solid/box.hpp"',
    "radiation/kokkos.cpp": "Kokkos::fence();",
    "radiation/cuda.cpp": """if (quote == '"') cudaFree(name("x"));""",
    "radiation/kernel.hpp": "__global__ void sweep();",
    "transport/hip.cpp": "hipStream_t stream;",
    "transport/cub.cpp": "#include <cub/cub.cuh>",
    "io/mpi.cpp": "MPI_Barrier(all);",
    "exec/mpi.cpp": '#include "mpi.h"',
    "app/hdf5.cpp": 'open("http://"); H5Fclose(file);',
    "transport/offload/geant4.hpp": "class G4Track;",
}
GOOD = {
    "app/down.cpp": '#include "transport/problem.hpp"\n#include "radiation/model.hpp"',
    "transport/gdml/rightwards.cpp": '#include "transport/solid/box.hpp"\n#include <vector>',
    "transport/words.cpp": '// G4Track\n/* MPI_Init\ncudaFree */ find("G4_Pb", R"(H5 " H5)");',
    "exec/own.cpp": "Kokkos::fence(); cudaFree(p); hipFree(p); cub::DeviceScan scan;",
    "parallel/own.cpp": "MPI_Barrier(all);",
    "io/own.cpp": "H5Fclose(file);",
    "geant4/own.cpp": "G4Track track;",
}


def check(sources: dict[str, str]) -> subprocess.CompletedProcess[str]:
    """Checks a tree in which each file has a comment of two lines, and then its code."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "docs").mkdir()
        shutil.copy(CHECKOUT / "docs/architecture.md", Path(folder, "docs"))
        for name, code in sources.items():
            path = Path(folder, "src", name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"/* one\n   two */\n{code}\n")
        command = [sys.executable, str(CHECKOUT / ".ci/layers"), folder]
        return subprocess.run(command, capture_output=True, text=True)


class Layers(unittest.TestCase):
    def test_each_violation_is_named_with_its_line(self) -> None:
        outcome = check(BAD | GOOD | {"unlisted/file.cpp": ""})
        self.assertEqual(outcome.returncode, 1)
        places = {line.partition(": ")[0] for line in outcome.stderr.splitlines()[:-1]}
        self.assertEqual(places, {f"src/{name}:3" for name in BAD} | {"src/unlisted/file.cpp"})

    def test_sound_sources_pass(self) -> None:
        outcome = check(GOOD)
        self.assertEqual((outcome.returncode, outcome.stderr), (0, ""))
