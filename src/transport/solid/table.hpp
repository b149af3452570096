#pragma once

#include <unordered_map>

#include "transport/solid/solid.hpp"

namespace fluence::transport {

/// Gathers solids into the one array that SolidsFor reads.
class SolidTable {
 public:
  /// A solid that is added again, alone or within another, is stored once.
  SolidId add(Solid const& solid);

  std::vector<SolidLine> const& lines() const { return lines_; }

  /// The smallest SolidSet that has every kind added so far.
  SolidSet solid_set() const;

 private:
  SolidId append(Solid const& packed);

  std::vector<SolidLine> lines_;
  std::unordered_map<Solid::Body const*, std::pair<Solid, SolidId>> added_;
  std::uint32_t last_kind_ = 0;
};

}  // namespace fluence::transport
