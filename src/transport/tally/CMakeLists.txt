fluence_module(tally SOURCES bin_edges.cpp broadening.cpp cells.cpp cubic_volume.cpp mesh_input.cpp named_tallies.cpp
    requests.cpp statistics.cpp tallies.cpp voxel_mass.cpp
  USES fluence_exec fluence_geometry fluence_io fluence_physics)
