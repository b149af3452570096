#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/error.hpp"

/// HepMC3's readers take a damaged number for zero, trust the counts and indices in a file, and
/// drop or refuse a vertex that nothing enters, as a particle gun's. So each event is checked here,
/// and written again in the plainest form of version 3.
namespace fluence::transport {

struct EventText {
  Location where;
  std::int64_t number = 0;
  double weight = 1;
  std::string text;  ///< its units, vertices and particles
  std::size_t final_particles = 0;
};

/// Takes the lines of one event. Every function throws InputError.
class EventRewriter {
 public:
  /// From an event's "E" line, in version 2 or 3.
  static std::unique_ptr<EventRewriter> start(int version, Location const& where,
                                              std::string_view line);

  virtual ~EventRewriter() = default;
  virtual void add(Location const& where, std::string_view line) = 0;
  virtual EventText finish() = 0;
};

[[noreturn]] void refuse_damaged(Location const& where, std::string_view cause);

}  // namespace fluence::transport
