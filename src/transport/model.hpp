#pragma once

#include <mutex>

#include "transport/geometry/geometry.hpp"
#include "transport/physics_choice.hpp"
#include "transport/problem.hpp"
#include "transport/stepping/params.hpp"
#include "transport/tally/tallies.hpp"
#include "transport/woodcock_regions.hpp"

namespace fluence::transport {

/// The immutable tables of a problem, on the host.
class Model {
 public:
  /// `problem` must outlive it. Throws InputError.
  explicit Model(Problem const& problem);

  /// Follows a change of the problem's primaries, which size the tallies. The physics stays, but
  /// for the tables of muons.
  void count_primaries();

  template <class Place = InPlace>
  Params view(Place&& place = {}) const {
    return {geometry_.view(place),
            geometry_.solid_set(),
            physics_.view(place),
            place(volume_media_),
            problem_.msc,
            problem_.field.view(place),
            problem_.sources.view(place),
            source_nav(),
            problem_.sources.mean_energy(),
            problem_.seed,
            layout_,
            named_.view(place),
            problem_.importances.view(place),
            place(choice_.steps_across_bins),
            woodcock_.view(place),
            stops_short_electrons(),
            place(luminous_)};
  }

  Problem const& problem() const { return problem_; }
  Geometry const& geometry() const { return geometry_; }
  Optics const& optics() const { return optics_; }
  PhysicsChoice const& physics_choice() const { return choice_; }
  NamedTallies const& named_tallies() const { return named_; }

  /// By mesh tally and voxel. The first call takes long, and any thread may make it.
  std::vector<std::vector<double>> const& voxel_masses() const;

 private:
  void tabulate_media();
  TallyLayout lay_out_tallies() const;
  NamedTallies name_tallies() const;
  NavigationState source_nav() const;
  bool passes_boundaries() const;
  bool stops_short_electrons() const;

  Problem const& problem_;
  Geometry geometry_;
  Optics optics_;
  PhysicsChoice choice_;
  Physics physics_;
  std::vector<std::uint32_t> volume_media_;
  std::vector<std::uint8_t> luminous_;
  TallyLayout layout_;
  NamedTallies named_;
  WoodcockRegions woodcock_;
  mutable std::mutex masses_lock_;
  mutable std::vector<std::vector<double>> masses_;
};

}  // namespace fluence::transport
