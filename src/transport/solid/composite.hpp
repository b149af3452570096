#pragma once

#include "transport/solid/bvh.hpp"
#include "transport/solid/packed.hpp"

namespace fluence::transport {

/// A Boolean solid, flattened to a postfix expression over primitive shapes.
///
/// `height` and `run` (see kinds.hpp) are both negative inside, so for both a union is a minimum,
/// an intersection a maximum and a complement a change of sign. The result is a distance within
/// which a ray neither enters nor leaves. The ray advances by such distances until it does.
///
/// `Shapes` below gives the `height` and the `run` of a SolidId.
struct Composite {
  /// One shape, in its place.
  struct Part {
    Transform transform;
    double shrink = 1;  ///< converts a distance in its frame to a lower bound in the solid's
    SolidId shape{};
    bool stretched = false;
  };

  /// A term of the formula, in postfix order.
  struct Term {
    enum class Use : std::uint8_t {
      begin,  ///< pushes the value so far on the stack
      unite,
      intersect,
    };

    /// The term's value is the union of some parts, which these nodes of a BVH hold. With no nodes,
    /// it is popped from the stack.
    std::uint32_t first_node = 0;
    std::uint32_t node_count = 0;
    Use use = Use::begin;
    bool complement = false;
  };

  /// The deepest operand comes first, so n shapes need a stack of at most log2(n) + 1 values.
  static constexpr int stack_capacity = 22;

  Trailing<Term> terms;
  Trailing<Part> parts;
  Trailing<BvhNode> nodes;

  template <class Shapes>
  FLUENCE_FUNCTION double height(Shapes shapes, Vec3 point) const {
    return evaluate(
        point, [&](Extent const& box, double reach) { return box.height(point) <= reach; },
        [&](Part const& part) {
          return part.shrink * shapes.height(part.shape, part.transform.point_in(point));
        });
  }

  /// How far a ray stays inside, or outside. A result of `limit` or more means only "at least
  /// `limit`". Like a track, the ray is pushed past each surface, so coincident faces leave no
  /// skin.
  template <class Shapes>
  FLUENCE_FUNCTION double distance(Shapes shapes, Ray const& ray, bool inside, double limit) const {
    Vec3 const inverse = reciprocals(ray.direction);
    double const least_push = push_at(ray.origin);
    double surface = 0;
    double probe = 0;
    // Only rounding along a curved face could make more crossings than this.
    for (std::uint32_t crossings = 0; crossings < 1000 + 8 * parts.span().size; ++crossings) {
      Vec3 const point = ray.at(probe);
      double const run = evaluate(
          point,
          [&](Extent const& box, double reach) {
            Chord const chord = box.chord(point, inverse) & Chord{0, reach};
            return chord.enter <= chord.exit;
          },
          [&](Part const& part) {
            return run_of(shapes, part, {point, ray.direction});
          });
      if (run != 0 && (run < 0) != inside) break;
      surface = probe + std::fabs(run);
      if (!(surface < limit)) break;
      probe = surface + least_push + 1e-14 * surface;
    }
    return surface;
  }

 private:
  template <class Shapes>
  FLUENCE_FUNCTION static double run_of(Shapes shapes, Part const& part, Ray const& ray) {
    Vec3 const direction = part.transform.direction_in(ray.direction);
    double const scale = part.stretched ? 1 / norm(direction) : 1;
    return scale * shapes.run(part.shape, {part.transform.point_in(ray.origin), scale * direction});
  }

  /// `within(box, reach)` says if a part in that box could have a value as low as `reach`.
  template <class Within, class Value>
  FLUENCE_FUNCTION double evaluate(Vec3 point, Within within, Value value_of) const {
    double stack[stack_capacity];
    int stack_size = 0;
    double result = 0;
    for (Term const& term : terms.span()) {
      double const sign = term.complement ? -1 : 1;
      double least = infinity;
      if (term.node_count == 0) {
        least = stack[--stack_size];
      } else {
        // Where the term can only lower this bound, parts beyond it need not be looked at.
        if (term.use == (term.complement ? Term::Use::intersect : Term::Use::unite)) {
          least = sign * result;
        }
        traverse(
            nodes.span().subspan(term.first_node, term.node_count), point,
            [&](Extent const& box) { return within(box, max(least, 0.0)); },
            [&](std::uint32_t part) {
              least = min(least, value_of(parts.span()[part]));
              return false;
            });
      }
      if (term.use == Term::Use::begin) {
        stack[stack_size++] = result;
        result = sign * least;
      } else {
        result =
            term.use == Term::Use::unite ? min(result, sign * least) : max(result, sign * least);
      }
    }
    return result;
  }
};

}  // namespace fluence::transport
