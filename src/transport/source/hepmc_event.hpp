#pragma once

#include <memory>
#include <string_view>

#include "core/error.hpp"
#include "transport/source/hepmc.hpp"

namespace fluence::transport {

/// Takes the lines of one event. Every function throws InputError.
class EventReader {
 public:
  /// From an event's "E" line, in version 2 or 3.
  static std::unique_ptr<EventReader> start(int version, Location const& where,
                                            std::string_view line);

  virtual ~EventReader() = default;
  virtual void add(Location const& where, std::string_view line) = 0;
  virtual GeneratorEvent finish() = 0;
};

[[noreturn]] void refuse_damaged(Location const& where, std::string_view cause);

}  // namespace fluence::transport
