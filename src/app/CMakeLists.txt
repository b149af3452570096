find_package(CLI11 REQUIRED)

fluence_module(app SOURCES check.cpp failure.cpp inspect.cpp radiation_job.cpp run.cpp slice.cpp
  trace.cpp transport_job.cpp
  USES fluence_radiation fluence_transport)
target_compile_definitions(fluence_app PRIVATE FLUENCE_VERSION="${PROJECT_VERSION}")
add_library(fluence::fluence ALIAS fluence_app)

add_executable(fluence main.cpp)
fluence_configure(fluence)
target_link_libraries(fluence PRIVATE fluence::fluence CLI11::CLI11)
