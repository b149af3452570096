#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "transport/source/hepmc_event.hpp"

struct gzFile_s;

namespace fluence::transport {

/// Parts a file into events, a line at a time. HepMC3's readers would take a truncated file for a
/// short one.
class HepmcText {
 public:
  /// These throw InputError.
  explicit HepmcText(std::filesystem::path const& file);
  std::optional<EventText> next_event();

 private:
  bool read_line();
  bool find_event();

  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  Location where_;
  std::string line_;  ///< read, and not yet used
  int version_ = 0;   ///< of the listing that is open, or 0
  bool listed_ = false;
};

}  // namespace fluence::transport
