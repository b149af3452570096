#pragma once

#include <memory>
#include <stdexcept>
#include <vector>

#include "core/units.hpp"
#include "transport/solid/extent.hpp"
#include "transport/solid/kinds.hpp"
#include "transport/solid/packed.hpp"

namespace fluence::transport {

/// No solid or position may be further than this from its origin.
inline constexpr double farthest_reach = 1e17 * units::km;

/// The description of a solid, on the host; copies share it. The functions that make solids take
/// cm and radians, and throw std::invalid_argument with the cause when given impossible ones.
class Solid {
 public:
  enum class Operation { unite, intersect };

  struct Body;

  Solid() = default;
  explicit Solid(Body body);

  Body const& body() const { return *body_; }

  /// A box that holds it.
  Extent const& extent() const;

 private:
  static void release(Body* body);

  std::shared_ptr<Body> body_;
};

/// An operand of a Boolean solid.
struct Operand {
  Solid solid;
  Transform transform = {};
  bool complement = false;  ///< whether it stands for all that is outside the solid
};

/// Either a packed shape, or an operation on other solids.
struct Solid::Body {
  std::uint32_t kind = kind_of<Composite>;
  Extent extent;
  std::vector<SolidLine> lines = {};
  Operation operation = Operation::unite;
  std::vector<Operand> operands = {};
  std::size_t shapes = 1;  ///< primitives after flattening, with each stretch or mirror counted too
};

inline Extent const& Solid::extent() const { return body_->extent; }

/// For the functions that make solids. The cause is worded to follow the solid's name.
inline void require(bool condition, char const* cause) {
  if (!condition) throw std::invalid_argument(cause);
}

/// The angles from `start` to `start + width`.
struct AngleRange {
  double start = 0;
  double width = 0;
};

/// The radii of a ring or a shell.
struct Radii {
  double inner = 0;
  double outer = 0;
};

}  // namespace fluence::transport
