#pragma once

#include <functional>
#include <type_traits>
#include <vector>

#include "transport/material/material.hpp"
#include "transport/physics/medium.hpp"
#include "transport/physics/random.hpp"

/// What a process type is given, and what it must have. processes.hpp lists them all.
namespace fluence::transport {

/// What one model's `tabulate_element` gave, for any element.
struct ElementTables {
  Slice const* of_first = nullptr;
  std::uint32_t stride = 0;
  Span<double const> values;

  FLUENCE_FUNCTION Span<double const> operator()(Radiator const& element) const {
    return of_first[std::size_t{element.table} * stride].of(values);
  }
};

/// What a particle interacts with.
struct Target {
  MatterView const& matter;
  Medium const& medium;
  ElementTables tables_of = {};

  /// For a process that `picks_element`: the element that was hit, and its `tabulate_element`.
  Radiator const* element = nullptr;
  Span<double const> element_table = {};
};

/// What a process does to a charged particle in each cm.
struct Rates {
  double cross_section = 0;  ///< of the interactions that are sampled one by one
  double loss = 0;           ///< the energy taken by those below the production cuts
};

/// A species in a medium whose tables are being built.
struct SlowingProblem {
  MatterView const& matter;
  Medium const& medium;
  Material const& material;
  Species species;
};

/// Of the kinetic energy.
using RateFunction = std::function<Rates(double)>;

/// A process type derives from this, overrides what differs, and adds:
///
///     static constexpr char const* name;    // of its action, its timing and its profiler range
///     static constexpr SpeciesSet acts_on;
///
///     // For photons, per atom:
///     static double cross_section(Material const&, Constituent const&, double energy);
///     // or for charged particles:
///     static RateFunction rates(SlowingProblem const&);
///
///     template <class Products>
///     FLUENCE_FUNCTION static void interact(Particle&, Target const&, Rng&, Products&);
///
/// `interact` changes the incident particle, and calls `products.emit(particle)` and
/// `products.deposit(energy)` for the rest of its energy. Or it gives that to
/// `products.leave_untracked(kind, energy)`. If it absorbs a particle at rest,
/// `products.wait(time)` delays all that it emits afterwards.
struct ProcessDefaults {
  using Precise = void;  ///< see WithPrecise

  static constexpr bool absorbs = false;  ///< whether it ends the incident track
  static constexpr std::uint32_t most_products = 1;
  static constexpr AtRest at_rest = AtRest::nothing;  ///< the fate at rest that it carries out
  static constexpr bool picks_element = false;        ///< for photons: see Target::element

  /// The number of its G4EmProcessSubType or other subtype, by which offloaded hits report it.
  static constexpr int geant4_subtype = 0;

  static bool is_enabled(PhysicsOptions const& /*options*/) { return true; }

  /// Any numbers that it needs for each element in use.
  static std::vector<double> tabulate_element(int /*z*/) { return {}; }
};

/// A process with two models, of which media with PhysicsList::precise use the second. Both are
/// process types, with the same `name`, `acts_on` and `absorbs`. They share a queue and a column
/// of the tables, and a run in which no medium is precise has kernels without the second.
template <class Usual, class PreciseModel>
struct WithPrecise : Usual {
  using Precise = PreciseModel;
  static_assert(Usual::acts_on == Precise::acts_on && Usual::absorbs == Precise::absorbs);
};

template <class Type>
inline constexpr bool has_precise_model = !std::is_void_v<typename Type::Precise>;

/// Calls `visit(Model{})` with the model of a process that a list uses, on the host.
template <class Type, class Visit>
auto with_model(PhysicsList list, Visit visit) {
  if constexpr (has_precise_model<Type>) {
    if (list == PhysicsList::precise) return visit(typename Type::Precise{});
  }
  return visit(Type{});
}

}  // namespace fluence::transport
