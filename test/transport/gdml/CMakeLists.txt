fluence_test(gdml OPTIMISED
  SOURCES curved_test.cpp faceted_test.cpp
          defines_test.cpp document_test.cpp files_test.cpp limits_test.cpp materials_test.cpp
          optical_test.cpp others_test.cpp saved_test.cpp solids_test.cpp slices_test.cpp structure_test.cpp
  USES fluence_transport
  REFERENCE)

fluence_fuzzer(gdml fluence_gdml)
