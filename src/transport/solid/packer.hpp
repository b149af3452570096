#pragma once

#include <cstring>
#include <limits>
#include <new>

#include "transport/solid/solid.hpp"

namespace fluence::transport {

/// Makes a solid of a shape and its arrays:
///
///     Packer<Polycone> polycone;
///     polycone->wedge = wedge;
///     polycone.attach(&Polycone::edges, edges);
///     return std::move(polycone).finish(extent);
template <class Shape>
class Packer {
 public:
  Packer() : lines_(lines_for(sizeof(Shape))) { new (lines_.data()) Shape{}; }

  /// The pointer is valid until the next `attach`.
  Shape* operator->() { return std::launder(reinterpret_cast<Shape*>(lines_.data())); }

  template <class T>
  void attach(Trailing<T> Shape::*member, std::vector<T> const& values) {
    static_assert(std::is_trivially_copyable_v<T>);
    std::size_t const first = lines_.size();
    std::size_t const bytes = values.size() * sizeof(T);
    require(first * sizeof(SolidLine) + bytes < std::numeric_limits<std::uint32_t>::max(),
            "it takes more than 4 GB");
    lines_.resize(first + lines_for(bytes));
    auto* const start = reinterpret_cast<std::byte*>(lines_.data() + first);
    if (bytes > 0) std::memcpy(start, values.data(), bytes);
    Trailing<T>& array = operator->()->*member;
    array.offset_ = start - reinterpret_cast<std::byte*>(&array);
    array.size_ = values.size();
  }

  Solid finish(Extent const& extent) && {
    return Solid({kind_of<Shape>, extent, std::move(lines_)});
  }

 private:
  static std::size_t lines_for(std::size_t bytes) {
    return (bytes + sizeof(SolidLine) - 1) / sizeof(SolidLine);
  }

  std::vector<SolidLine> lines_;
};

/// Makes a solid of a shape that has no arrays.
template <class Shape>
Solid pack(Shape const& shape, Extent const& extent) {
  Packer<Shape> packer;
  *packer.operator->() = shape;
  return std::move(packer).finish(extent);
}

}  // namespace fluence::transport
