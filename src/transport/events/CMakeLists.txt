fluence_module(events COLD
  SOURCES crossing_buffer.cpp crossing_writer.cpp event_collector.cpp event_writer.cpp
          primary_lists.cpp pulse_heights.cpp
  USES fluence_stepping fluence_io fluence_parallel)
fluence_kernel_sources(fluence_events event_table.cpp)
