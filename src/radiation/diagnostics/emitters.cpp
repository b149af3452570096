#include "radiation/diagnostics/emitters.hpp"

#include "radiation/mesh/topology.hpp"

namespace fluence::radiation {
namespace {

/// The state of the corners, on the host.
class HostCorners {
 public:
  HostCorners(Model const& model, Stepper& stepper)
      : domain_(model.domain),
        groups_(model.problem.groups()),
        cuts_(group_cuts(model.problem)),
        opacity_(stepper.present_opacities()),
        flux_(exec::download(stepper.state().flux)),
        compton_(exec::download(stepper.state().compton)),
        temperature_(exec::download(stepper.state().temperature)) {}

  std::vector<Opacity> const& opacity() const { return opacity_; }
  std::vector<double> const& flux() const { return flux_; }

  /// Calls `visit(corner, group, opacity, flux, given)`, with the power that the matter gives to
  /// that group.
  template <class Visitor>
  void for_each(Visitor const& visit) const {
    for (std::size_t c = 0; c < domain_.corner_count(); ++c) {
      PlanckSpectrum spectrum(InPlace{}(cuts_), temperature_[c]);
      for (std::size_t g = 0; g < groups_; ++g) {
        Opacity const opacity = opacity_[domain_.corners[c].zone * groups_ + g];
        visit(c, g, opacity, flux_[c * groups_ + g],
              opacity.absorption * spectrum.next().flux +
                  (compton_.empty() ? 0 : compton_[c * groups_ + g]));
      }
    }
  }

 private:
  Domain const& domain_;
  std::size_t groups_;
  std::vector<double> cuts_;
  std::vector<Opacity> opacity_;
  std::vector<double> flux_;
  std::vector<double> compton_;
  std::vector<double> temperature_;
};

/// A beam has no width in angle, and so no detector sees it.
void add_walls(Emitters& emitters, Model const& model, StateView const& state,
               std::vector<double> const& flux, double time) {
  Domain const& domain = model.domain;
  std::vector<double> const incoming = incoming_flux(model.problem, {time, time});
  for (std::uint32_t i = domain.first_wall; i < domain.borders.size(); ++i) {
    Border const& border = domain.borders[i];
    Boundary const& wall = model.problem.boundaries[border.kind];
    if (wall.is_vacuum()) continue;
    std::uint32_t const face = domain.face_of(border);
    std::vector<double>& intensity = emitters.walls[face];
    intensity.resize(state.groups);
    if (wall.direction) continue;
    double const* const own = i < domain.closed_count
                                  ? &flux[state.mirror_index(i - domain.shared_count, 0)]
                                  : &incoming[std::size_t{border.kind} * state.groups];
    int const corners =
        face_corners(model.problem.mesh.zones[zone_of(face)].shape, face_of(face)).count;
    for (std::uint32_t g = 0; g < state.groups; ++g) intensity[g] += max(own[g], 0.0) / corners;
  }
}

}  // namespace

Emitters find_emitters(Model const& model, Stepper& stepper, double time) {
  Problem const& problem = model.problem;
  std::size_t const groups = problem.groups();
  std::vector<double> sources(problem.materials.size() * groups);
  for (std::size_t m = 0; m < problem.materials.size(); ++m) {
    problem.materials[m].source(time, time, std::span(sources).subspan(m * groups, groups));
  }
  HostCorners const corners(model, stepper);
  Emitters emitters;
  for (Opacity const opacity : corners.opacity()) {
    emitters.opacity.push_back(opacity.absorption + opacity.scattering);
  }
  corners.for_each([&](std::size_t c, std::size_t g, Opacity opacity, double flux, double given) {
    std::size_t const material = model.domain.zones[model.domain.corners[c].zone].material;
    emitters.source.push_back(
        max(given + opacity.scattering * flux + sources[material * groups + g], 0.0) / four_pi);
  });
  add_walls(emitters, model, stepper.state(), corners.flux(), time);
  return emitters;
}

std::vector<double> steady_heating(Model const& model, Stepper& stepper) {
  std::vector<double> const volumes = model.domain.zone_volumes();
  std::vector<double> heating(volumes.size());
  HostCorners(model, stepper)
      .for_each([&](std::size_t c, std::size_t /*g*/, Opacity opacity, double flux, double given) {
        Corner const& corner = model.domain.corners[c];
        heating[corner.zone] +=
            corner.volume / volumes[corner.zone] * (opacity.absorption * flux - given);
      });
  return heating;
}

}  // namespace fluence::radiation
