add_subdirectory(material)
add_subdirectory(solid)
add_subdirectory(geometry)
add_subdirectory(gdml)
add_subdirectory(physics)
add_subdirectory(field)
add_subdirectory(optical)
add_subdirectory(source)
add_subdirectory(tally)
add_subdirectory(stepping)
add_subdirectory(events)
add_subdirectory(merge)

fluence_module(transport
  SOURCES detector_input.cpp event_tallies.cpp
          pulse_height_output.cpp importances.cpp light_output.cpp load_balance.cpp model.cpp
          named_output.cpp output.cpp physics_choice.cpp physics_settings.cpp problem.cpp report.cpp
          results.cpp simulation.cpp stored_run.cpp
          phase_space_files.cpp woodcock_regions.cpp
  USES fluence_events fluence_gdml fluence_stepping fluence_io fluence_parallel)

add_subdirectory(offload EXCLUDE_FROM_ALL)  # built for what uses it
