fluence_module(merge COLD SOURCES cell_rows.cpp event_lists.cpp merge.cpp pooled_estimates.cpp totals.cpp
  USES fluence_tally)
