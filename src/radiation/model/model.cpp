#include "radiation/model/model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/host_memory.hpp"
#include "radiation/model/size_limits.hpp"
#include "radiation/problem/opacity_law.hpp"

namespace fluence::radiation {
namespace {

bool has_open_face(Problem const& problem) {
  for (std::size_t z = 0; z < problem.mesh.zones.size(); ++z) {
    if (!problem.share.owns(z)) continue;
    Zone const& zone = problem.mesh.zones[z];
    for (int face = 0; face < face_count(zone.shape); ++face) {
      if (!problem.is_boundary(z, face)) continue;
      Boundary const& boundary = problem.boundaries[problem.face_boundary[most_faces * z + face]];
      if (!boundary.reflects && boundary.albedo < 1) return true;
    }
  }
  return false;
}

void check_steady_state_exists(Problem const& problem, parallel::World const& world) {
  if (problem.time || !world.all(!has_open_face(problem))) return;
  std::vector<double> most(problem.groups());
  std::vector<double> absorption(problem.groups());
  for (Material const& material : problem.materials) {
    material.absorption->fill(material.temperature, material.density, absorption);
    for (std::size_t g = 0; g < most.size(); ++g) most[g] = std::max(most[g], absorption[g]);
  }
  auto const trapped = std::find(most.begin(), most.end(), 0.0);
  if (trapped == most.end()) return;
  throw InputError({problem.sweep.where.file},
                   fmt::format("there is no steady state, as every boundary reflects and nothing "
                               "absorbs group {}",
                               trapped - most.begin() + 1),
                   "open a boundary, add absorption, or give a [time]");
}

/// Refuses, on all ranks alike, a problem whose tables should not be built.
Problem const& vetted(Problem const& problem, parallel::World const& world) {
  check_steady_state_exists(problem, world);
  check_sizes(problem, world);
  return problem;  // NOLINT(bugprone-return-const-ref-from-parameter): it outlives the model
}

double extent_of(Mesh const& mesh, parallel::World const& world) {
  std::array<double, 6> reach{};  // along x, y and z, and against them
  reach.fill(-infinity);
  for (Vec3 const node : mesh.nodes) {
    std::array const its{node.x, node.y, node.z, -node.x, -node.y, -node.z};
    for (std::size_t i = 0; i < reach.size(); ++i) reach[i] = max(reach[i], its[i]);
  }
  world.largest(reach);
  return norm({reach[0] + reach[3], reach[1] + reach[4], reach[2] + reach[5]});
}

}  // namespace

Model::Model(Problem const& source, parallel::World const& world)
    : problem(vetted(source, world)),
      domain(source, world),
      schedule(source, domain, world),
      extent(extent_of(source.mesh, world)),
      host_bytes(resident_host_bytes()) {
  check_sizes(problem, domain, schedule);
}

std::string describe_mirrors(Model const& model, parallel::World const& world) {
  Problem const& problem = model.problem;
  std::string text;
  if (!problem.unfitted_quadrature.empty()) {
    auto const shown = [](double cosine) { return std::round(1e3 * cosine) / 1e3 + 0.0; };
    auto const [x, y, z] = problem.polar_axis;
    text = fmt::format(
        "Note: to fit the mirrors, {} angles about the axis ({:g}, {:g}, {:g}) "
        "replace the {} about z\n",
        problem.quadrature.size() - problem.beam_ordinates, shown(x), shown(y), shown(z),
        problem.unfitted_quadrature.size() / (problem.mesh.geometry == Geometry::xy ? 2 : 1));
  }
  if (!world.all(!model.domain.mirrors.interpolates)) {
    text += "Note: some mirrors interpolate between angles; more angles make them sharper\n";
  }
  return text;
}

std::vector<std::string> boundary_corrections(Model const& model, parallel::World const& world) {
  std::vector<std::string> found;
  if (std::ranges::any_of(model.problem.boundaries, &Boundary::emits)) {
    found.emplace_back("from here on, a black-body boundary lets in exactly a c T^4 / 4");
  }
  if (!describe_mirrors(model, world).empty()) {
    found.emplace_back("from here on, mirrors that are not along an axis reflect specularly");
  }
  return found;
}

}  // namespace fluence::radiation
