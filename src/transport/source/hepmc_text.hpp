#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"

struct gzFile_s;

/// HepMC3's readers take a damaged number for zero and a truncated file for a short one, and they
/// drop or refuse a vertex that nothing enters, as a particle gun's. So the text is checked and
/// mended here, and they get one sound event at a time.
namespace fluence::transport {

/// An event's lines, less its attributes.
struct EventText {
  int version = 0;  ///< 2 or 3
  Location where;
  std::string text;
  std::size_t final_particles = 0;
};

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
