#pragma once

#include <map>

#include "radiation/coverage/gaps.hpp"
#include "radiation/domain/domain.hpp"

namespace fluence::radiation {

/// The energy that is known, before a run, to become radiation: from the walls, the sources and the
/// state at the start. It is in GJ for the whole mesh, or GJ/ns in a steady problem.
class Drives {
 public:
  /// All ranks call this together, and get the same.
  Drives(Problem const& problem, Domain const& domain, parallel::World const& world);

  /// The shares of that energy that are black-body radiation from below and above a photon energy.
  double share_below(double energy) const;
  double share_above(double energy) const;

  /// The highest temperature that has a part of it to speak of.
  double hottest() const;

  /// The gap that is sure to leave most of it in doubt. Those in temperature count only where they
  /// are plain, since it is left to the run to say how hot matter gets.
  Shortfall worst_gap() const;

  /// The largest share of it that any material leaves in doubt by one gap in photon energy.
  double doubt(Gap gap) const;

 private:
  struct BlackBody {
    double temperature = 0;
    double energy = 0;
  };

  /// By the log of the temperature, so that there are few.
  using BlackBodies = std::map<int, BlackBody>;

  /// A material's volume or its area on a wall, and that over the width of the zones.
  struct Extent {
    double size = 0;
    double per_width = 0;
  };

  static void add_to(BlackBodies& bodies, double temperature, double energy);
  void add_materials(Domain const& domain, parallel::World const& world);
  void add_walls(Domain const& domain, parallel::World const& world);
  Doubts spectral_doubts(std::uint32_t material) const;
  Doubts temperature_doubts(std::uint32_t material) const;
  double temperature_reached(std::uint32_t material, std::size_t wall) const;

  Problem const& problem_;
  double duration_;
  double total_ = 0;
  BlackBodies black_bodies_;
  std::vector<double> sources_;  ///< by group
  std::vector<double>
      exchanged_;  ///< what each material emits and absorbs of its energy at the start
  std::vector<BlackBodies> walls_;  ///< in a unit of each boundary's area
  std::vector<Extent> exposed_;     ///< for each boundary, then material
};

}  // namespace fluence::radiation
