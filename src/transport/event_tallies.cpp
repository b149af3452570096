#include "transport/event_tallies.hpp"

#include <numeric>

namespace fluence::transport {
namespace {

/// In the order in which kernels number them.
std::vector<ListedTally> listed_tallies(Model const& model) {
  NamedView const named = model.named_tallies().view();
  TallyRequests const& requests = model.problem().tallies;
  std::vector<ListedTally> listed;
  auto const list = [&](auto const& tallies, auto const& asked, std::string const& group,
                        char const* quantity = "energy_deposit", char const* unit = "MeV") {
    for (std::uint32_t i = 0; i < tallies.size; ++i) {
      if (tallies[i].per_event == EventBins::no_tally) continue;
      listed.push_back(
          {group + asked[i].name.text + "/events/", tallies[i].block.bins, quantity, unit});
    }
  };
  list(named.cells, requests.cells, "/tallies/cells/");
  list(named.meshes, requests.meshes, "/tallies/meshes/");
  list(named.light.sensors, requests.sensors, "/tallies/sensors/", "detected", "1");
  return listed;
}

/// Of each tally that needs each event's deposits.
std::vector<std::uint32_t> bins_of_event_tallies(Model const& model) {
  std::vector<std::uint32_t> bins;
  for (ListedTally const& tally : listed_tallies(model)) bins.push_back(tally.bins);
  NamedView const named = model.named_tallies().view();
  for (PulseHeightTally const& tally : named.pulse_heights) bins.push_back(tally.cells);
  return bins;
}

EventTableSizes table_sizes(Problem const& problem, std::vector<std::uint32_t> const& bins) {
  return EventTableSizes::choose(problem.stepping, bins.size(),
                                 std::accumulate(bins.begin(), bins.end(), 0.0),
                                 problem.event_range().count);
}

PhaseSpaceLists phase_space_lists(Problem const& problem) {
  std::vector<std::string> names;
  names.reserve(problem.tallies.phase_spaces.size());
  for (PhaseSpaceRequest const& tally : problem.tallies.phase_spaces)
    names.push_back(tally.name.text);
  return {names, problem.sources.events.weight_unit,
          CrossingBuffer::capacity_for(problem.stepping, names.size())};
}

}  // namespace

std::unique_ptr<EventCollector> make_event_collector(parallel::World const& world,
                                                     Model const& model,
                                                     std::filesystem::path const& results) {
  std::vector<std::uint32_t> const bins = bins_of_event_tallies(model);
  Problem const& problem = model.problem();
  if (bins.empty() && problem.tallies.phase_spaces.empty()) return nullptr;
  SourceView const source = problem.sources.view();
  std::unique_ptr<EventWriter> writer;
  if (world.is_root()) {
    writer = std::make_unique<EventWriter>(
        listed_tallies(model),
        PulseHeights(problem.tallies.pulse_heights, model.named_tallies().view().pulse_heights,
                     source.event_weights, problem.seed),
        results);
  }
  return std::make_unique<EventCollector>(world, bins, phase_space_lists(problem), source,
                                          problem.event_range(), table_sizes(problem, bins),
                                          std::move(writer), results);
}

std::size_t event_table_bytes(Model const& model) {
  std::vector<std::uint32_t> const bins = bins_of_event_tallies(model);
  Problem const& problem = model.problem();
  if (bins.empty() && problem.tallies.phase_spaces.empty()) return 0;
  return table_sizes(problem, bins).bytes() +
         phase_space_lists(problem).capacity * sizeof(CrossingRecord);
}

}  // namespace fluence::transport
