include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)

fluence_module(material
  SOURCES catalogue.cpp ionisation.cpp material.cpp nist.cpp table_text.cpp
  USES fluence_core)

set(tables elements materials sternheimer)
list(TRANSFORM tables REPLACE ".+" "${PROJECT_SOURCE_DIR}/data/\\0.txt")
fluence_embed(fluence_material ${tables})
