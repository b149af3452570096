find_package(muparser 2.3.3 REQUIRED) # the first that shows its bytecode

fluence_module(problem
  SOURCES boundaries.cpp bytecode.cpp enclosure.cpp formula.cpp formula_text.cpp materials.cpp
          mirrors.cpp opacity_law.cpp phase_space.cpp problem.cpp properties.cpp regions.cpp
          stops.cpp table.cpp waveform.cpp
  USES fluence_exec fluence_io fluence_matter fluence_mesh fluence_parallel fluence_quadrature
  HIDES muparser::muparser)
