find_package(CLI11 REQUIRED)

fluence_module(app COLD
  SOURCES array_task.cpp check.cpp inspect.cpp merge.cpp report.cpp run.cpp signals.cpp slice.cpp trace.cpp
  USES fluence_library fluence_merge)
# So that "app/fluence.hpp" names the commands' header, as it does once installed.
target_include_directories(fluence_app INTERFACE ${PROJECT_SOURCE_DIR}/include/fluence)
add_library(fluence::fluence ALIAS fluence_app)

add_executable(fluence main.cpp)
fluence_configure(fluence)
target_link_libraries(fluence PRIVATE fluence::fluence CLI11::CLI11)
fluence_cold(fluence)
