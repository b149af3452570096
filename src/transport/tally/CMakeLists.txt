fluence_module(tally SOURCES cells.cpp named_tallies.cpp requests.cpp statistics.cpp tallies.cpp
    voxel_mass.cpp
  USES fluence_geometry fluence_io fluence_physics)
