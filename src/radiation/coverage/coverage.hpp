#pragma once

#include <unordered_map>

#include "io/checkpoint.hpp"
#include "radiation/coverage/gaps.hpp"
#include "radiation/domain/domain.hpp"

namespace fluence::radiation {

/// The fault of a problem whose groups or tables are sure to leave more than
/// `convergence.max_uncovered` of its energy in doubt. All ranks call this together.
std::optional<InputError> foresee_gap(Problem const& problem, Domain const& domain,
                                      parallel::World const& world);

/// Adds up, over a run, the energy that the gaps leave in doubt at the temperatures reached.
class Coverage {
 public:
  Coverage(Problem const& problem, Domain const& domain, parallel::World const& world);

  /// Whether the problem has no gaps, so that the calls below can be spared.
  bool is_complete() const { return is_complete_; }

  /// For each of this rank's zones at the end of a step, with its ZoneMeans.
  void add_zone(std::uint32_t zone, double temperature, double opacity_temperature,
                double radiation_energy);

  /// On all ranks together, after those.
  void end_step(double end, double step);

  /// The worst gap, if too much is in doubt. A cold start matters less as the run goes on, so the
  /// gaps below count only once it `is_ending`. `margin` scales what is allowed.
  std::optional<Shortfall> shortfall(bool is_ending, double margin = 1) const;

  /// On all ranks together: the error that tells the user of it.
  InputError fault(Shortfall shortfall) const;

  void save(io::CheckpointWriter& checkpoint) const;
  void restore(io::CheckpointReader const& checkpoint);

  /// Whether the run that wrote a checkpoint had its groups extended and its gaps judged.
  static bool is_in(io::CheckpointReader const& checkpoint);

  /// Its bounds of the groups, if so; else none.
  static std::vector<double> bounds_in(io::CheckpointReader const& checkpoint);

 private:
  /// Of a material at a temperature.
  struct Properties {
    Doubts doubts{};
    double opacity = 0;
  };

  /// For an opacity, the energy is that of radiation times the times that it collides, but at most
  /// once in a zone, and is summed over the run. For a heat capacity it is the most at any time.
  struct Totals {
    double time = 0;
    double collided = 0;
    double collision_rate = 0;  ///< in the last step
    double gained = 0;          ///< by matter and radiation since the start, or lost
    double held = 0;
  };

  struct Record {
    Doubts in_doubt{};
    double coldest = 0;
    double hottest = 0;
  };

  Properties const& properties_of(std::uint32_t material, double temperature);

  Problem const& problem_;
  Domain const& domain_;
  parallel::World const& world_;
  bool is_complete_;
  std::vector<double> volumes_;
  std::vector<std::uint32_t>
      by_group_;  ///< a material for each pair of opacities that vary by group
  std::unordered_map<std::uint64_t, Properties> properties_;

  // Of the present step, on this rank.
  Totals step_;
  std::vector<double> step_doubts_;  ///< for each material, then Gap
  std::vector<double> extremes_;     ///< each material's highest temperature, and minus its lowest

  Totals totals_;
  std::vector<Record> records_;  ///< by material
};

}  // namespace fluence::radiation
