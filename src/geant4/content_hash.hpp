#pragma once

#include <cstdint>
#include <functional>

#include "transport/solid/extent.hpp"

namespace fluence::geant4 {

/// A hash of all that was read from Geant4. If it equals the last run's, that run's tables are
/// reused.
class ContentHash {
 public:
  template <class... Values>
  void add(Values const&... values) {
    (add_one(values), ...);
  }

  bool operator==(ContentHash const&) const = default;

 private:
  template <class Value>
  void add_one(Value const& value) {
    state_ = (state_ ^ std::hash<Value>{}(value)) * 0x9e3779b97f4a7c15;
    state_ = (state_ ^ state_ >> 29) + 1;
  }

  void add_one(Vec3 const& v) { add(v.x, v.y, v.z); }
  void add_one(transport::Extent const& box) { add(box.low, box.high); }
  void add_one(transport::Transform const& t) { add(t.origin, t.x_axis, t.y_axis, t.z_axis); }

  std::uint64_t state_ = 0;
};

}  // namespace fluence::geant4
