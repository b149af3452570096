find_package(muparser REQUIRED)

fluence_module(problem
  SOURCES boundaries.cpp formula.cpp materials.cpp phase_space.cpp problem.cpp properties.cpp
          regions.cpp table.cpp waveform.cpp
  USES fluence_io fluence_matter fluence_mesh fluence_quadrature
  HIDES muparser::muparser)
