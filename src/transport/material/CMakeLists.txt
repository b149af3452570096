include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)

fluence_module(material
  SOURCES atomic_shells.cpp catalogue.cpp elastic_scattering.cpp element_data.cpp ionisation.cpp
          material.cpp nist.cpp table_text.cpp
  USES fluence_core)

set(tables elastic materials sternheimer photoelectric rayleigh form_factor incoherent
           seltzer_berger shells compton_profiles relaxation impact_ionisation)
list(TRANSFORM tables REPLACE ".+" "${PROJECT_SOURCE_DIR}/data/\\0.txt")
fluence_embed(fluence_material ${tables})
