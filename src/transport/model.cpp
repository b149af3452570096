#include "transport/model.hpp"

#include <fmt/format.h>

#include <map>

#include "transport/tally/voxel_mass.hpp"

namespace fluence::transport {
namespace {

Optics make_optics(Problem const& problem) {
  if (!problem.physics.optical) return {};
  Optics optics(problem.detector, problem.physics.light);
  for (std::uint32_t volume = 0; volume < problem.detector.volumes.size(); ++volume) {
    if (optics.is_transparent(volume) || optics.emits(volume)) return optics;
  }
  throw InputError({problem.geometry_file.string()},
                   "physics.optical is true, and no volume's material has the property RINDEX",
                   "give it to each material that light goes through, or leave the light out");
}

}  // namespace

Model::Model(Problem const& problem)
    : problem_(problem),
      geometry_(problem.detector),
      optics_(make_optics(problem)),
      choice_(choose_physics(problem, geometry_, optics_)),
      physics_(choice_.most),
      layout_(lay_out_tallies()),
      named_(name_tallies()) {
  tabulate_media();
  if (passes_boundaries()) woodcock_ = WoodcockRegions(problem.detector, view());
}

void Model::tabulate_media() {
  physics_ = Physics(choice_.most);
  volume_media_.clear();
  luminous_.clear();
  // No process here has a threshold for making positrons, so their cut does not part media.
  std::map<std::pair<std::uint32_t, MediumSettings>, std::uint32_t> media;
  for (std::size_t index = 0; index < choice_.volumes.size(); ++index) {
    Volume const& volume = problem_.detector.volumes[index];
    MediumSettings const& settings = choice_.volumes[index];
    auto const [entry, is_new] = media.try_emplace({volume.material.value(), settings});
    if (is_new) {
      Material const& material = problem_.detector.materials[*volume.material];
      try {
        entry->second = physics_.add_medium(material, settings);
      } catch (std::invalid_argument const& fault) {
        throw InputError(volume.where,
                         fmt::format("material '{}' of volume '{}' cannot be used: {}",
                                     material.name, volume.name, fault.what()),
                         "check its density and its mean excitation energy");
      }
    }
    volume_media_.push_back(entry->second);
    if (problem_.physics.optical) luminous_.push_back(optics_.emits(index) ? 1 : 0);
  }
}

/// Whether photons may fly through some volumes unseen.
bool Model::passes_boundaries() const {
  return problem_.importances.volumes.empty() && named_.view().phase_spaces.size == 0;
}

/// Whether nothing needs to tell an electron's only step from the interaction that made it.
bool Model::stops_short_electrons() const {
  NamedView const named = named_.view();
  return problem_.importances.volumes.empty() && named.fluences.size == 0 && !named.needs_time;
}

TallyLayout Model::lay_out_tallies() const {
  return make_tally_layout(problem_.detector.volumes.size(), problem_.scoring,
                           problem_.trials().count, !problem_.tallies.birks.empty(),
                           !problem_.importances.volumes.empty(),
                           problem_.sources.may_have_muons());
}

NamedTallies Model::name_tallies() const {
  return {problem_.tallies, problem_.detector, geometry_.view(), layout_, problem_.event_range()};
}

void Model::count_primaries() {
  if (problem_.sources.has_muons() && !choice_.most.muons) {
    choice_.most.muons = true;
    tabulate_media();
  }
  layout_ = lay_out_tallies();
  named_ = name_tallies();
}

std::vector<std::vector<double>> const& Model::voxel_masses() const {
  std::scoped_lock const lock(masses_lock_);
  NamedView const named = named_.view();
  while (masses_.size() < named.meshes.size) {
    masses_.push_back(transport::voxel_masses(named.meshes[masses_.size()].mesh, named.edges,
                                              problem_.detector, geometry_.view()));
  }
  return masses_;
}

NavigationState Model::source_nav() const {
  std::optional const position = problem_.sources.only_position();
  return position ? geometry_.view().locate(*position) : NavigationState{};
}

}  // namespace fluence::transport
