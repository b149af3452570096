fluence_test(stepping
  SOURCES binning_test.cpp fluence_test.cpp importance_test.cpp light_scorer_test.cpp
          lists_test.cpp load_balance_test.cpp muon_test.cpp
          scheduling_test.cpp scoring_test.cpp shortcuts_test.cpp transport_test.cpp
  USES fluence_transport fluence_test_device)
# The linker keeps the first copy of an inline function, which should be the kernels' optimised one.
target_link_options(test_stepping PRIVATE $<TARGET_OBJECTS:fluence_stepping_kernels>)
