# find_package(Fluence) reads this. It defines the library fluence::fluence.
include(${CMAKE_CURRENT_LIST_DIR}/FluenceTargets.cmake)
