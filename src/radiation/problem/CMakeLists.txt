find_package(muparser 2.3.3 REQUIRED) # the first that shows its bytecode

fluence_module(problem COLD
  SOURCES beams.cpp boundaries.cpp bytecode.cpp enclosure.cpp formula.cpp formula_text.cpp
          heat_capacity.cpp instruments.cpp ionmix.cpp isometry.cpp material_builder.cpp
          material_layout.cpp materials.cpp mirrors.cpp opacity_file.cpp opacity_law.cpp
          phase_space.cpp problem.cpp properties.cpp regions.cpp spectral_flux.cpp stops.cpp
          table.cpp tops.cpp waveform.cpp zone_field.cpp
  USES fluence_exec fluence_io fluence_matter fluence_mesh fluence_parallel fluence_quadrature
  HIDES muparser::muparser)
