fluence_test(physics OPTIMISED REFERENCE USES fluence_physics
  SOURCES along_step_test.cpp atomic_test.cpp charged_test.cpp conservation_test.cpp
          elastic_test.cpp muon_test.cpp nist_test.cpp photon_test.cpp random_test.cpp
          tables_test.cpp)
