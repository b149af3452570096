fluence_module(coverage SOURCES drives.cpp extension.cpp gaps.cpp coverage.cpp
  USES fluence_domain)
