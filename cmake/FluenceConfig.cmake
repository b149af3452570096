# find_package(Fluence) reads this. It defines the library fluence::fluence, and
# fluence::geant4 if Fluence was built with Geant4.
include(${CMAKE_CURRENT_LIST_DIR}/FluenceTargets.cmake)
