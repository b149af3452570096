fluence_module(coverage COLD SOURCES drives.cpp extension.cpp gaps.cpp coverage.cpp
  USES fluence_domain)
