#pragma once

#include <cstdio>

#include "io/atomic_file.hpp"
#include "transport/source/mcpl.hpp"

namespace fluence::transport {

/// Writes MCPL's format 3, in double precision, with each particle's history as its user flags.
/// The file appears whole or not at all. Throws std::runtime_error.
class McplWriter {
 public:
  /// So many `particles` must follow, which so many `histories` made.
  McplWriter(std::filesystem::path const& file, std::uint64_t particles, std::uint64_t histories);

  void add(McplParticle const& particle);
  void commit();

 private:
  template <class T>
  void put(T const& value);
  void put_string(std::string_view text);
  void flush();
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  io::AtomicFile file_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_;
  std::string buffer_;
};

}  // namespace fluence::transport
