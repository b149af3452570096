find_package(EXPAT REQUIRED)

fluence_test(radiation_output SOURCES output_test.cpp
  USES fluence_radiation_output fluence_hdf5 EXPAT::EXPAT)
