#pragma once

#include <map>
#include <string>
#include <vector>

#include "actions.hpp"

/// Says what was run, and how long it took.
struct RunSummary {
  std::map<std::string, std::string> attributes;
  double setup_seconds = 0;
  double event_seconds = 0;
};

/// Throws std::invalid_argument if the file could not be written, so that no run is wasted.
void check_writable(std::string const& path);

/// Writes an HDF5 file, whole or not at all. README.md lists its contents.
void write_output(std::string const& path, RunSummary const& summary,
                  std::vector<EventRecord> const& records);
