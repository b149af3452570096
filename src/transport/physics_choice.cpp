#include "transport/physics_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "transport/geometry/thickness.hpp"
#include "transport/physics/cuts.hpp"

namespace fluence::transport {
namespace {

/// Below this size, a result depends on single tracks and atoms.
constexpr double thin_layer = 0.5 * units::mm;

/// A layer at least this thick has the default cut, and a thinner one at most a quarter of its
/// thickness.
constexpr double thick_layer = 2 * units::mm;

/// Lengths and energies are rounded down to powers of two, so that many volumes share a medium.
double rounded_down(double value) {
  return value < infinity ? std::exp2(std::floor(std::log2(value))) : value;
}

/// The narrowest bin of the meshes and profiles.
double finest_bin(Problem const& problem) {
  EdgeTable const edges = InPlace{}(problem.tallies.edges);
  double finest = infinity;
  auto const include = [&](MeshAxis const& axis) {
    int const widths = axis.first_edge == MeshAxis::equal ? 1 : axis.count();
    for (int bin = 0; bin < widths; ++bin) finest = min(finest, axis.width_of(bin, edges));
  };
  for (Axis const& axis : {problem.scoring.depth, problem.scoring.radius}) {
    if (axis.bins > 0) include(axis.spacing);
  }
  for (MeshRequest const& request : problem.tallies.meshes) {
    for (int i = 0; i < 3; ++i) {
      if (i != 1 || !request.mesh.cylindrical) include(request.mesh.axes[i]);
    }
  }
  return finest;
}

/// The surfaces of a volume that is thin beside the bins keep its steps about as short as the bins'
/// faces would. That is enough in a shower. Where single tracks count, it must be much thinner.
float step_across_bins(double thickness, double bin, bool is_shower) {
  return static_cast<float>(thickness <= (is_shower ? 2 * bin : bin / 4) ? 2 * bin : infinity);
}

/// Converts range cuts to energies, which is slow, once for each material.
class CutEnergies {
 public:
  explicit CutEnergies(Detector const& detector) : detector_(detector) {}

  double operator()(std::uint32_t material, Species species, double range) {
    auto const [entry, is_new] = known_.try_emplace({material, species, range});
    if (is_new) entry->second = cut_energy(detector_.materials[material], species, range);
    return entry->second;
  }

 private:
  Detector const& detector_;
  std::map<std::tuple<std::uint32_t, Species, double>, double> known_;
};

std::string explain(Problem const& problem, double energy, double bin, std::size_t thin_volumes) {
  std::string text;
  if (problem.physics.list) {
    text = fmt::format("\"{}\", from physics.list", name_of(*problem.physics.list));
  } else if (energy < shower_energy) {
    text = "\"precise\", since primaries have under 100 MeV";
  } else if (bin < thin_layer) {
    text = "\"precise\", since a tally has bins under 0.5 mm";
  } else {
    text = "\"standard\", since primaries have 100 MeV or more";
    if (thin_volumes > 0) {
      text += fmt::format("; \"precise\" in the {} volume{} thinner than 0.5 mm", thin_volumes,
                          thin_volumes > 1 ? "s" : "");
    }
  }
  return problem.physics.has_region_lists() ? text + "; regions have their own" : text;
}

/// A muon that is slow still gives an electron of up to half its mass.
double telling_energy(Particle const& particle) {
  return is_muon(particle.species) ? max(particle.energy, muon_mass / 2) : particle.energy;
}

}  // namespace

double primary_energy(Sources const& sources) {
  double least = infinity;
  for (Beam const& beam : sources.beams) {
    if (!beam.is_optical) least = min(least, telling_energy(beam.particle));
  }
  EventList const& events = sources.events;
  double greatest = 0;
  for (std::size_t i = 0; i < events.primaries.size(); ++i) {
    if (greatest > 0 && events.primary_events[i] != events.primary_events[i - 1]) break;
    greatest = max(greatest, telling_energy(events.primaries[i].particle));
  }
  return greatest > 0 ? min(least, greatest) : least;
}

PhysicsChoice choose_physics(Problem const& problem, Geometry const& geometry,
                             Optics const& optics) {
  Detector const& detector = problem.detector;
  double const energy = primary_energy(problem.sources);
  double const bin = finest_bin(problem);
  bool const is_fine = energy < shower_energy || bin < thin_layer;
  PhysicsList const usual =
      problem.physics.list.value_or(is_fine ? PhysicsList::precise : PhysicsList::standard);

  PhysicsChoice choice;
  CutEnergies cut_energies(detector);
  std::size_t thin_volumes = 0;
  Thicknesses const thicknesses(detector, geometry);
  for (std::uint32_t index = 0; index < detector.volumes.size(); ++index) {
    Volume const& volume = detector.volumes[index];
    RegionPhysics const region = problem.physics.of(index);
    PhysicsList list = region.list.value_or(usual);
    // Rays find thin walls too, but take long in a detector of many volumes.
    double const thickness =
        list == PhysicsList::precise ? thicknesses.by_rays(index) : thicknesses.of_box(index);
    bool const is_vacuum = detector.materials[volume.material.value()].density < 1e-6;
    if (list == PhysicsList::standard && !problem.physics.list && !region.list && !is_vacuum &&
        thickness < thin_layer) {
      list = PhysicsList::precise;
      ++thin_volumes;
    }

    bool const is_fast = list == PhysicsList::fast;
    auto const cut = [&](Species species, std::optional<double> stated) {
      if (problem.range_cut) stated = problem.range_cut;
      double const size = min(thickness, bin);
      double const range =
          is_fast || size >= thick_layer ? default_range_cut : rounded_down(size / 4);
      double const by_range =
          cut_energies(volume.material.value(), species, stated.value_or(range));
      if (stated || is_fast) return by_range;
      // Soft photons cost little, and an X-ray tube or a detector's escape peaks are made of them.
      if (species == Species::photon && list == PhysicsList::precise) return least_cut;
      return max(min(by_range, rounded_down(energy / 64)), least_cut);
    };
    PhysicsOptions const options{list, problem.physics.rayleigh.value_or(!is_fast)};
    choice.volumes.push_back({cut(Species::photon, volume.cuts.photon),
                              cut(Species::electron, volume.cuts.electron), options,
                              min(region.step_limit, optics.step_limit(index)),
                              list == PhysicsList::precise ? rounded_down(thickness) : infinity});
    if (bin < infinity) {
      bool const is_shower = !is_fine && list != PhysicsList::precise;
      choice.steps_across_bins.push_back(
          step_across_bins(thicknesses.of_box(index), bin, is_shower));
    }
    choice.most = {max(choice.most.list, list), choice.most.rayleigh || options.rayleigh};
  }
  choice.most.muons = problem.is_given_muons || problem.sources.has_muons();
  choice.reason = explain(problem, energy, bin, thin_volumes);
  return choice;
}

}  // namespace fluence::transport
