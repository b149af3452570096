#include "transport/model.hpp"

#include <fmt/format.h>

#include <map>
#include <tuple>

#include "transport/physics/cuts.hpp"

namespace fluence::transport {

Model::Model(Problem const& problem)
    : problem_(problem),
      geometry_(problem.detector),
      physics_(problem.physics),
      layout_(make_tally_layout(problem.detector.volumes.size(), problem.scoring,
                                problem.trials().count, !problem.tallies.birks.empty(),
                                !problem.importances.volumes.empty())),
      named_(problem.tallies, problem.detector, geometry_.view(), layout_, problem.event_range()) {
  auto const range_cut = [&](std::optional<double> own) {
    return problem.range_cut.value_or(own.value_or(default_range_cut));
  };
  // No process here has a threshold for making positrons, so their cut does not part media.
  std::map<std::tuple<std::uint32_t, double, double>, std::uint32_t> media;
  for (Volume const& volume : problem.detector.volumes) {
    double const photon_range = range_cut(volume.cuts.photon);
    double const electron_range = range_cut(volume.cuts.electron);
    auto const [entry, is_new] =
        media.try_emplace({volume.material.value(), photon_range, electron_range});
    if (is_new) {
      Material const& material = problem.detector.materials[*volume.material];
      try {
        entry->second =
            physics_.add_medium(material, cut_energy(material, Species::photon, photon_range),
                                cut_energy(material, Species::electron, electron_range));
      } catch (std::invalid_argument const& fault) {
        throw InputError(volume.where,
                         fmt::format("material '{}' of volume '{}' cannot be used: {}",
                                     material.name, volume.name, fault.what()),
                         "check its density and its mean excitation energy");
      }
    }
    volume_media_.push_back(entry->second);
  }
}

NavigationState Model::source_nav() const {
  std::optional const position = problem_.sources.only_position();
  return position ? geometry_.view().locate(*position) : NavigationState{};
}

}  // namespace fluence::transport
