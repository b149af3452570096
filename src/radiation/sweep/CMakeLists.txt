fluence_module(sweep
  SOURCES angular_flux.cpp corner_order.cpp itinerary.cpp levels.cpp relay.cpp schedule.cpp spill.cpp
  USES fluence_state)
fluence_kernel_sources(fluence_sweep stage.cpp sweeper.cpp)
