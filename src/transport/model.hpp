#pragma once

#include "transport/geometry/geometry.hpp"
#include "transport/physics/physics.hpp"
#include "transport/problem.hpp"
#include "transport/stepping/params.hpp"
#include "transport/tally/tallies.hpp"

namespace fluence::transport {

/// The immutable tables of a problem, on the host.
class Model {
 public:
  /// `problem` must outlive it. Throws InputError.
  explicit Model(Problem const& problem);

  template <class Place = InPlace>
  Params view(Place&& place = {}) const {
    return {geometry_.view(place),
            geometry_.repertoire(),
            physics_.view(place),
            place(volume_media_),
            problem_.msc,
            problem_.field.view(place),
            problem_.sources.beams[0],
            geometry_.view().locate(problem_.sources.beams[0].position),
            problem_.seed,
            make_tally_layout(volume_media_.size(), problem_.scoring, problem_.primaries)};
  }

  Problem const& problem() const { return problem_; }
  Geometry const& geometry() const { return geometry_; }

 private:
  Problem const& problem_;
  Geometry geometry_;
  Physics physics_;
  std::vector<std::uint32_t> volume_media_;
};

}  // namespace fluence::transport
